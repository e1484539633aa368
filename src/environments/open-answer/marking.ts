import { matchAnswer } from "../../core/answers/match.ts";
import { any } from "../../core/answers/verdict.ts";
import { workToMatch } from "../../core/answers/work.ts";
import type { Setting, Work } from "../../core/environment.ts";
import { jsonBytes } from "../../core/json.ts";
import { type JudgeOptions, judgeAnswer, judgeRubric } from "../../core/judge/judge.ts";
import { describeBytes, LIMITS } from "../../core/limits.ts";
import type { Asking } from "../../core/outside/calls.ts";
import { statedAnswer } from "../../core/replies/stated-answer.ts";
import { splitThinking } from "../../core/replies/thinking.ts";
import {
  type Action,
  type Item,
  type Observation,
  type Options,
  questionWithUnit,
  referencesOf,
  type Verdict,
} from "./schema.ts";

/** The share of a rubric's points from which an answer counts as right. */
const PASS_SCORE = 0.5;
/** A longer answer is wrong. Cutting it short would hide its faults from the judge. */
const MAX_JUDGED_BYTES = 48 * 1024;
/** Room in each call for the instructions and the judge's reply. */
const CALL_OVERHEAD_BYTES = 16 * 1024;
/** A longer reply that marks no answer is prose, which only a judge can read. */
const MAX_BARE_ANSWER_CHARS = 200;
const STEP_WORK = 100;
const WORK_PER_CALL = 300;
const WORK_PER_JUDGED_CHARACTER = 0.15;

const DECLINES =
  /^(?:(?:i m |i am )?sorry (?:but )?)?(?:(?:i )?(?:do not|don t|dont) know(?: the answer)?|(?:i have )?no idea|n a|(?:i m |i am )?(?:not sure|unsure)|i (?:cannot|can t) (?:say|tell|answer(?: that| this)?))(?: sorry)?$/;
const TOKEN = /\d+|\\?\p{L}{2,}/gu;
const VERDICT_OF = { correct: "right", incorrect: "wrong", not_attempted: "not_attempted" } as const;

export interface Mark
  extends Required<Pick<Observation, "verdict" | "decided_by">>,
    Pick<Observation, "reason" | "criteria"> {
  score: number;
  share?: number;
}

export function markOf(verdict: Verdict, decided_by: Mark["decided_by"], reason?: string): Mark {
  return { verdict, decided_by, reason, score: Number(verdict === "right") };
}

function declines(response: string): boolean {
  const words = response
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{So}\p{Sm}]+/gu, " ")
    .trim();
  return words === "" || DECLINES.test(words);
}

function shortAnswerIn(response: string): string {
  return statedAnswer(response)?.text ?? (response.length <= MAX_BARE_ANSWER_CHARS ? response : "");
}

/**
 * Whether the answer has all the true numbers, among other words. That is left to the judge: the matcher would
 * read "1998, 2 years later" as a list, and so as different from 1998.
 */
function hasTrueNumbersAmongWords(given: string, truth: string): boolean {
  const tokensOf = (text: string): string[] => text.toLowerCase().match(TOKEN) ?? [];
  const [tokens, trueTokens] = [new Set(tokensOf(given)), new Set(tokensOf(truth))];
  const numbers = [...trueTokens].filter((token) => /\d/.test(token));
  const addsWords = [...tokens].some(
    (token) => /^\p{L}/u.test(token) && token !== "or" && !trueTokens.has(token),
  );
  return addsWords && numbers.length > 0 && numbers.every((number) => tokens.has(number));
}

/** Undefined if the matcher cannot tell. */
function markByMatcher(response: string, item: Item): Mark | undefined {
  const references = referencesOf(item);
  if (references.includes(response)) return markOf("right", "matcher");
  const given = shortAnswerIn(response);
  if (given === "") return undefined;
  const verdict = any(
    references.map(
      (truth) => matchAnswer(given, truth, { question: item.question, unit: item.unit || undefined }).verdict,
    ),
  );
  if (verdict === "same") return markOf("right", "matcher");
  const isProse = declines(given) || references.some((truth) => hasTrueNumbersAmongWords(given, truth));
  return verdict === "different" && !isProse ? markOf("wrong", "matcher") : undefined;
}

function judgeOptions({ judge_votes, judge_schema, judge_temperature }: Options): JudgeOptions {
  return { votes: judge_votes, schema: judge_schema, request: { temperature: judge_temperature } };
}

/** Rules and the matcher settle what they can, and the judge is asked for the rest. */
export function* mark(answer: string, { item, options }: Setting<Item, Options>): Asking<Mark> {
  const response = splitThinking(answer).final;
  const rubric = item.rubric ?? [];
  const settled = rubric.length === 0 && markByMatcher(response, item);
  if (settled) return settled;
  if (declines(response)) return markOf("not_attempted", "rule", "The reply gives no answer");
  if (jsonBytes(response) > MAX_JUDGED_BYTES)
    return markOf(
      "wrong",
      "rule",
      `The reply is longer than the ${describeBytes(MAX_JUDGED_BYTES)} that are judged`,
    );
  const submission = { question: questionWithUnit(item), reference: referencesOf(item), response };
  if (rubric.length === 0) {
    const { verdict, reason } = yield* judgeAnswer(options.judge, submission, judgeOptions(options));
    return markOf(VERDICT_OF[verdict], "judge", reason);
  }
  const { score, share, criteria } = yield* judgeRubric(
    options.judge,
    { ...submission, rubric },
    judgeOptions(options),
  );
  return {
    verdict: score >= PASS_SCORE ? "right" : "wrong",
    decided_by: "judge",
    criteria: criteria.map(({ votes: _votes, ...criterion }) => criterion),
    score,
    share,
  };
}

function callsFor({ item, options }: Setting<Item, Options>): number {
  return (item.rubric?.length || 1) * options.judge_votes;
}

/** An item whose calls could pass a step's limits is refused at the reset, and not when a long answer comes. */
export function whyTooLarge(setting: Setting<Item, Options>): string | undefined {
  const { item, options } = setting;
  const calls = callsFor(setting);
  if (calls > LIMITS.stepCalls)
    return `Its ${item.rubric?.length} criteria with ${options.judge_votes} votes need ${calls} calls, and a step may make ${LIMITS.stepCalls}; lower judge_votes`;
  const callBytes = jsonBytes([item.question, referencesOf(item)]) + MAX_JUDGED_BYTES + CALL_OVERHEAD_BYTES;
  const stepBytes = calls * callBytes + options.judge_votes * jsonBytes(item.rubric ?? []);
  if (stepBytes > LIMITS.stepCallBytes || callBytes > LIMITS.callRequestBytes)
    return `Its question and answers are too long to be sent to the judge ${calls} times in one step`;
  return undefined;
}

export function work(setting: Setting<Item, Options>): Work<Action> {
  const calls = callsFor(setting);
  const hasRubric = Boolean(setting.item.rubric?.length);
  return {
    step: STEP_WORK + calls * WORK_PER_CALL,
    action: ({ answer }) =>
      calls * Math.min(answer.length, MAX_JUDGED_BYTES) * WORK_PER_JUDGED_CHARACTER +
      (hasRubric ? 0 : workToMatch(shortAnswerIn(answer))),
  };
}

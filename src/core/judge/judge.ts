import type { JsonObject } from "../json.ts";
import { clamp, sum } from "../numbers.ts";
import { ask, replyTo } from "../outside/ask.ts";
import { type Asking, UnusableAnswer } from "../outside/calls.ts";
import { splitThinking } from "../replies/thinking.ts";
import { type Case, messagesFor } from "./prompts.ts";
import { readVote, type Vote } from "./read-vote.ts";
import type { Scale } from "./statements.ts";

export type AnswerVerdict = "correct" | "incorrect" | "not_attempted";
type CriterionVerdict = "met" | "not_met";

const ANSWER_SCALE: Scale<AnswerVerdict> = [
  ["incorrect", ["incorrect", "not correct", "wrong", "no", "false"]],
  ["not_attempted", ["not attempted", "unattempted"]],
  ["correct", ["correct", "right", "yes", "true"]],
];
const MERIT_SCALE: Scale<CriterionVerdict> = [
  ["not_met", ["not met", "unmet", "not satisfied", "no", "false"]],
  ["met", ["met", "satisfied", "yes", "true"]],
];
/** For a criterion with negative points, it is worse to meet it. */
const FAULT_SCALE = MERIT_SCALE.toReversed();

export interface JudgeOptions {
  /** How often each verdict is asked for, side by side: an odd number, by default 1. */
  votes?: number;
  /** Sends the verdict's JSON schema as `response_format`, which not every endpoint takes. */
  schema?: boolean;
  /** Further fields of each request, such as `temperature`. */
  request?: JsonObject;
}

export interface Judgement<Verdict extends string> extends Vote<Verdict> {
  votes: Vote<Verdict>[];
}

export interface Criterion {
  criterion: string;
  /** Negative for a fault. */
  points: number;
}

export interface RubricJudgement {
  /** `share`, but at least 0. */
  score: number;
  /** The points of the criteria that are met, over all positive points. Faults can make it negative. */
  share: number;
  criteria: (Criterion & { met: boolean; reason: string; votes: Vote<CriterionVerdict>[] })[];
}

interface Submission {
  question: string;
  /** The text to grade. Any thinking in it is not shown to the judge. */
  response: string;
  /** The true answer, or several of which any one is right. */
  reference?: string | readonly string[];
}

function responseFormat(scale: Scale<string>): JsonObject {
  const verdict = { type: "string", enum: scale.map(([name]) => name).sort() };
  const schema = {
    type: "object",
    properties: { reason: { type: "string" }, verdict },
    required: ["reason", "verdict"],
    additionalProperties: false,
  };
  return { type: "json_schema", json_schema: { name: "verdict", strict: true, schema } };
}

function* vote<Verdict extends string>(
  endpoint: string,
  graded: Case,
  scale: Scale<Verdict>,
  { schema, request }: JudgeOptions,
): Asking<Vote<Verdict>> {
  const body = {
    ...(schema && { response_format: responseFormat(scale) }),
    ...request,
    messages: messagesFor(graded),
  };
  // Whoever set the limit, the part that was cut off may have held the verdict.
  const { content } = yield* replyTo(endpoint, body, { mayBeCutOff: false });
  const read = readVote(content, scale, graded.response);
  // The reply is not quoted, since it may give the reference answer away.
  if (!read) throw new UnusableAnswer(`no verdict can be read in the reply of "${endpoint}"`);
  return read;
}

/** The median vote on the scale decides. If there is a majority, that is its verdict. */
function* poll<Verdict extends string>(
  endpoint: string,
  graded: Case,
  scale: Scale<Verdict>,
  options: JudgeOptions,
): Asking<Judgement<Verdict>> {
  const { votes: count = 1 } = options;
  if (count % 2 !== 1) throw new RangeError(`The votes must be an odd number from 1 up, not ${count}`);
  const votes = yield* ask.all(Array.from({ length: count }, () => vote(endpoint, graded, scale, options)));
  const ranked = scale.flatMap(([name]) => votes.filter(({ verdict }) => verdict === name));
  return { ...(ranked[(count - 1) / 2] as Vote<Verdict>), votes };
}

function caseOf({ question, response, reference = [] }: Submission): Case {
  return { question, references: [reference].flat(), response: splitThinking(response).final };
}

/** Asks a model whether a response gives the reference answer. A blank one is not attempted, and costs no call. */
export function* judgeAnswer(
  endpoint: string,
  submission: Required<Submission>,
  options: JudgeOptions = {},
): Asking<Judgement<AnswerVerdict>> {
  const graded = caseOf(submission);
  if (!graded.references.some((reference) => reference.trim()))
    throw new RangeError("judgeAnswer needs a reference answer");
  if (graded.response === "") return { verdict: "not_attempted", reason: "The response is blank", votes: [] };
  return yield* poll(endpoint, graded, ANSWER_SCALE, options);
}

/** Asks a model about each criterion, side by side. A blank response meets none, and costs no call. */
export function* judgeRubric(
  endpoint: string,
  submission: Submission & { rubric: readonly Criterion[] },
  options: JudgeOptions = {},
): Asking<RubricJudgement> {
  const { rubric } = submission;
  const maxPoints = sum(rubric.map(({ points }) => Math.max(points, 0)));
  if (!(maxPoints > 0 && rubric.every(({ points }) => Number.isFinite(points))))
    throw new RangeError("A rubric needs finite points, and a criterion with positive ones");
  const graded = caseOf(submission);
  const asked = graded.response === "" ? [] : rubric;
  const judgements = yield* ask.all(
    asked.map(({ criterion, points }) =>
      poll(endpoint, { ...graded, criterion }, points < 0 ? FAULT_SCALE : MERIT_SCALE, options),
    ),
  );
  const criteria = rubric.map(({ criterion, points }, index) => {
    const { verdict, reason = "The response is blank", votes = [] } = judgements[index] ?? {};
    return { criterion, points, met: verdict === "met", reason, votes };
  });
  const share = sum(criteria.map(({ met, points }) => (met ? points : 0))) / maxPoints;
  return { score: clamp(share, 0, 1), share, criteria };
}

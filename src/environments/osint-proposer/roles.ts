import type { Grade, Read, Setting, Transition } from "../../core/environment.ts";
import type { Asking } from "../../core/outside/calls.ts";
import type { Random } from "../../core/random.ts";
import { type Edge, Graph, nodesOf, toEdge } from "../osint/graph.ts";
import { explore } from "../osint/paths.ts";
import { scaledParts } from "../osint/payment.ts";
import { QUESTION_TEMPLATE, readQuestion } from "../osint/question.ts";
import { scoreOf } from "../osint/rules.ts";
import { worldOf } from "../osint/world.ts";
import { answering, scoreAnswer } from "./answerer.ts";
import { shortContext } from "./context.ts";
import { type CheckedProposal, checkProposal, payProposal } from "./generator.ts";
import { ANSWER, AVOIDED_QUESTIONS, benchOf, freshPath, truthIn } from "./items.ts";
import { judgeAt, judgeLocally, judgePrompt } from "./judge.ts";
import { recentQuestions } from "./novelty.ts";
import { type Judgement, RULE_SETS } from "./rules.ts";
import type { Answering, Item, Observation, Options, Proposing, Reason, Trainer } from "./schema.ts";
import { replyFor } from "./scripted.ts";

const NO_TASK: Read = { action: null, reason: "No task was found in the final reply" };
const NO_ANSWER: Read = { action: null, reason: "No answer was found in the final reply" };

export interface Facts {
  /** A task that the validator accepts; for the answerer, a reply with an answer in it. */
  valid: boolean;
  reasons: Reason[];
  /** The question that later rollouts of a batch must not repeat, if any. */
  remembered: string | null;
}

export interface State {
  /** The observation at reset, which may have been drawn at random. */
  shown: Observation;
  grade: Grade<Facts>;
}

type Episode = Setting<Item, Options>;
type Step = Transition<State, Observation>;

/** The latest questions, those that start in the context before others: they are the ones at risk. */
function questionsToAvoid(seen: readonly string[], nodes: string[]): string[] {
  const shown = new Set(nodes);
  const recent = recentQuestions(seen);
  const isNear = (question: string): boolean => shown.has(readQuestion(question)?.start ?? "");
  return [...recent.filter((question) => !isNear(question)), ...recent.filter(isNear)].slice(
    -AVOIDED_QUESTIONS,
  );
}

/** Only those that the context can answer, since no other can be repeated from it. */
function questionsWithin(seen: readonly string[], context: Edge[]): string[] {
  const shown = new Graph([], context);
  const isWithin = (question: string): boolean => {
    const route = readQuestion(question);
    return route !== undefined && explore(shown, route).walks.length > 0;
  };
  return recentQuestions(seen).filter(isWithin).slice(-AVOIDED_QUESTIONS);
}

export function showProposer(episode: Omit<Episode, "task_id">, random: Random): Proposing {
  const bench = benchOf(episode);
  const rules = RULE_SETS[episode.rules];
  const path = episode.item.path?.map(toEdge) ?? freshPath(bench, random);
  const { style } = episode.options;
  const isShort = style === "short";
  const context = (isShort ? shortContext : rules.proposerContext)(bench.graph, path, random);
  return {
    role: "proposer",
    context,
    question_template: QUESTION_TEMPLATE,
    max_path_hops: episode.options.max_path_hops,
    duplicate_threshold: episode.options.duplicate_threshold,
    avoid_questions: isShort
      ? questionsWithin(bench.seen, context)
      : questionsToAvoid(bench.seen, nodesOf(context)),
    example: replyFor("proposer", rules.examplePath(path), "full"),
    ...(isShort && { style }),
  };
}

export function showAnswerer({ item, rules, options }: Omit<Episode, "task_id">): Answering {
  return answering(worldOf(item).graph, truthIn(item), rules, options);
}

export function start(episode: Episode & { random: Random }): { state: State; observation: Observation } {
  const shown = episode.task_id === ANSWER ? showAnswerer(episode) : showProposer(episode, episode.random);
  return { state: { shown, grade: { score: 0 } }, observation: shown };
}

function propose(shown: Proposing, checked: CheckedProposal, episode: Episode, judge: () => Judgement): Step {
  const { rules } = episode;
  const bench = benchOf(episode);
  let judgement: Judgement | undefined;
  const scored = payProposal(checked, bench, rules, () => {
    judgement = judge();
    return judgement;
  });
  const { reward, breakdown, proposal, validation, hardness, terms } = scored;
  const { is_valid: valid, reasons } = validation;
  const joinsHistory = valid || (episode.options.pipeline === "legacy" && proposal.question !== "");
  const { score } = RULE_SETS[rules];
  const parts = { valid: score.valid * Number(valid), hard: score.hard * hardness };
  const facts = { valid, reasons, remembered: joinsHistory ? proposal.question : null };
  const grade = { score: parts.valid + parts.hard, breakdown: parts, facts };
  const observation = { ...shown, validation };
  const { question, answer, supporting_edges } = proposal;
  const isEmpty = question === "" && supporting_edges.length === 0;
  return {
    state: { shown, grade },
    observation,
    reward,
    breakdown,
    done: true,
    read: isEmpty ? NO_TASK : { action: { question, answer, supporting_edges } },
    info: valid
      ? {
          ...scaledParts(scored),
          ...(terms && { terms }),
          ...judgement,
          judge_prompt: judgePrompt(validation.replayed_edges, bench, rules),
        }
      : scaledParts(scored),
  };
}

function answer(shown: Answering, completion: unknown, { item, rules, options }: Episode): Step {
  const truth = truthIn(item);
  const scored = scoreAnswer(completion, worldOf(item).graph, truth, rules, options);
  const { reward, breakdown, right, edge_f1 } = scored;
  const parts = scoreOf(right, edge_f1);
  const facts = { valid: scored.answer !== "", reasons: [], remembered: null };
  const grade = { score: parts.answer + parts.edges, passed: right, breakdown: { ...parts, edge_f1 }, facts };
  const observation = { ...shown, given_answer: scored.answer };
  const revealed = { solution: { answer: truth.answer, supporting_edges: truth.support } };
  const read = facts.valid
    ? { action: { answer: scored.answer, supporting_edges: scored.edges } }
    : NO_ANSWER;
  return {
    state: { shown, grade },
    observation,
    reward,
    breakdown,
    done: true,
    revealed,
    read,
    info: scaledParts(scored),
  };
}

function* proposeTo(
  endpoint: string,
  shown: Proposing,
  checked: CheckedProposal,
  episode: Episode,
): Asking<Step> {
  const judgement = yield* judgeAt(
    endpoint,
    checked.validation.replayed_edges,
    benchOf(episode),
    episode.rules,
  );
  return propose(shown, checked, episode, () => judgement);
}

/** It makes outside calls only for a valid task, and only if the reset named a judge. */
export function reply(
  { shown }: State,
  completion: unknown,
  turn: Episode & { trainer: Trainer },
): Step | Asking<Step> {
  if (shown.role === "answerer") return answer(shown, completion, turn);
  const { rules, options, trainer } = turn;
  const bench = benchOf(turn);
  const checked = checkProposal(completion, bench, rules);
  const { proposal, validation } = checked;
  if (options.judge !== undefined && validation.is_valid)
    return proposeTo(options.judge, shown, checked, turn);
  return propose(shown, checked, turn, () =>
    judgeLocally(proposal, validation.replayed_edges, bench, rules, trainer),
  );
}

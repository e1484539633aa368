import type { Grade, Read, Setting, Transition } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import { nodesOf, toEdge } from "../osint/graph.ts";
import { QUESTION_TEMPLATE, readQuestion } from "../osint/question.ts";
import { scoreOf } from "../osint/rules.ts";
import { worldOf } from "../osint/world.ts";
import { scoreAnswer } from "./answerer.ts";
import { scoreProposal } from "./generator.ts";
import { ANSWER, AVOIDED_QUESTIONS, benchOf, freshPath, truthIn } from "./items.ts";
import { recentQuestions } from "./novelty.ts";
import { RULE_SETS } from "./rules.ts";
import type { Answering, Item, Observation, Options, Proposing, Reason } from "./schema.ts";
import { shortPayload } from "./scripted.ts";

const PROPOSER_SCORE = { valid: 0.7, hard: 0.3 };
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

export function showProposer(episode: Omit<Episode, "task_id">, random: Random): Proposing {
  const bench = benchOf(episode);
  const rules = RULE_SETS[episode.rules];
  const path = episode.item.path?.map(toEdge) ?? freshPath(bench, random);
  const context = rules.proposerContext(bench.graph, path, random);
  return {
    role: "proposer",
    context,
    question_template: QUESTION_TEMPLATE,
    max_path_hops: episode.options.max_path_hops,
    duplicate_threshold: episode.options.duplicate_threshold,
    avoid_questions: questionsToAvoid(bench.seen, nodesOf(context)),
    example: JSON.stringify(shortPayload(rules.examplePath(path))),
  };
}

export function showAnswerer({ item, rules }: Pick<Episode, "item" | "rules">): Answering {
  const truth = truthIn(item);
  const context = RULE_SETS[rules].answererContext(worldOf(item).graph, truth);
  return { role: "answerer", context, question: truth.question };
}

export function start(episode: Episode & { random: Random }): { state: State; observation: Observation } {
  const shown = episode.task_id === ANSWER ? showAnswerer(episode) : showProposer(episode, episode.random);
  return { state: { shown, grade: { score: 0 } }, observation: shown };
}

function propose(shown: Proposing, completion: unknown, episode: Episode, judgeAnswer?: string): Step {
  const scored = scoreProposal(completion, benchOf(episode), episode.rules, judgeAnswer);
  const { reward, breakdown, proposal, validation, missed, terms } = scored;
  const { is_valid: valid, reasons } = validation;
  const joinsHistory = valid || (episode.options.pipeline === "legacy" && proposal.question !== "");
  const parts = {
    valid: PROPOSER_SCORE.valid * Number(valid),
    hard: PROPOSER_SCORE.hard * Number(valid && missed),
  };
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
    ...(terms && { info: { terms } }),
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
  return { state: { shown, grade }, observation, reward, breakdown, done: true, revealed, read };
}

export function reply({ shown }: State, completion: unknown, episode: Episode, judgeAnswer?: string): Step {
  return shown.role === "answerer"
    ? answer(shown, completion, episode)
    : propose(shown, completion, episode, judgeAnswer);
}

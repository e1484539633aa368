// The copy of zod that the host validates with, so that an environment needs no other import.
export * as z from "zod";
export { type Match, matchAnswer } from "./core/answers/match.ts";
export type { MatchOptions, Verdict as MatchVerdict } from "./core/answers/verdict.ts";
export { moveCredit, type Share, shareEqually } from "./core/credit.ts";
export { defineEnvironment } from "./core/define.ts";
export {
  type Definition,
  type Environment,
  type Grade,
  type LazyEnvironment,
  type Occasion,
  type Outcome,
  type Policy,
  type Read,
  RULES,
  type Rules,
  type Setting,
  SPLITS,
  type Split,
  type Start,
  type Statistics,
  type Task,
  type ToolDefinition,
  type Transition,
  type Turn,
  type View,
} from "./core/environment.ts";
export type { JsonObject } from "./core/json.ts";
export {
  type AnswerVerdict,
  type Criterion,
  type Judgement,
  type JudgeOptions,
  judgeAnswer,
  judgeRubric,
  type RubricJudgement,
} from "./core/judge/judge.ts";
export { ask } from "./core/outside/ask.ts";
export {
  type Asking,
  type ModelMessage,
  type ModelRequest,
  type ModelToolCall,
  type OutsideCall,
  type RequestMessage,
  UnusableAnswer,
  type Usage,
} from "./core/outside/calls.ts";
export type { ScriptedAnswers } from "./core/outside/script.ts";
export { Random } from "./core/random.ts";
export { type StatedAnswer, statedAnswer } from "./core/replies/stated-answer.ts";
export { type SplitReply, splitThinking } from "./core/replies/thinking.ts";
export {
  gate,
  type Rubric,
  type RubricReport,
  type RubricResult,
  reportOf,
  rubric,
  weightedSum,
} from "./core/rubrics.ts";
export { createGym, type GymWorker } from "./gym.ts";
export type { Bindings } from "./objects/bindings.ts";

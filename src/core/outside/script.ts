import type { JsonObject } from "../json.ts";
import type { Answerer } from "./answering.ts";
import type { Answer, Call, ModelMessage, ModelRequest } from "./calls.ts";

/** Where a scripted call stands. `step` is 0 at the reset, and `call` counts that step's calls from 0. */
export interface Occasion<Item = unknown> {
  item: Item;
  task_id: string;
  step: number;
  call: number;
}

/** `messages` is there if a model is asked. */
type Script<Item> = { answer(request: ModelRequest, occasion: Occasion<Item>): unknown }["answer"];

/**
 * Stand-ins for endpoints, by name: a fixed answer, or a pure function of the request.
 * For a model, text stands for a message with that content.
 */
export type ScriptedAnswers<Item = unknown> = Record<
  string,
  Script<Item> | JsonObject | readonly unknown[] | string | number | boolean | null
>;

export class Unscripted extends Error {}

function scriptedAnswer(
  answers: ScriptedAnswers,
  { kind, endpoint, request }: Call,
  occasion: Occasion,
): Answer {
  const script = Object.hasOwn(answers, endpoint) ? answers[endpoint] : undefined;
  const given = typeof script === "function" ? script(request as ModelRequest, occasion) : script;
  if (given === undefined) {
    throw new Unscripted(
      `The endpoint "${endpoint}" was asked at step ${occasion.step}, and \`answers\` has no answer for it`,
    );
  }
  const answer = JSON.parse(JSON.stringify(given));
  if (kind === "service") return { answer };
  const message: Partial<ModelMessage> = typeof answer === "string" ? { content: answer } : answer;
  return { answer: { ...message, role: "assistant", content: message.content ?? "" } };
}

export function scriptAnswerer(
  { answers = {} }: { answers?: ScriptedAnswers },
  plan: Pick<Occasion, "item" | "task_id">,
): Answerer {
  return (calls, { step, made }) =>
    calls.map((call, index) =>
      scriptedAnswer(answers, call, { item: plan.item, task_id: plan.task_id, step, call: made + index }),
    );
}

/** The environment, with these answers laid over its own. */
export function withAnswers<Env extends { answers?: ScriptedAnswers }>(
  env: Env,
  answers?: ScriptedAnswers,
): Env {
  return answers ? { ...env, answers: { ...env.answers, ...answers } } : env;
}

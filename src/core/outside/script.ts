import type { JsonObject } from "../json.ts";
import type { Answer, Asking, Call, CallContext, ModelMessage, ModelRequest } from "./calls.ts";

/**
 * A method's type, so that a script for any item fits where the item is unknown.
 * Only a model's request has `messages`.
 */
type Script<Item> = { answer(request: ModelRequest, context: CallContext<Item>): unknown }["answer"];

/**
 * Stand-ins for endpoints, by name: a fixed answer, or a pure function of the request.
 * For a model, text stands for a message with that content.
 */
export type ScriptedAnswers<Item = unknown> = Record<
  string,
  Script<Item> | JsonObject | readonly unknown[] | string | number | boolean | null
>;

export class NoScriptedAnswer extends Error {}

function scriptedAnswer(answers: ScriptedAnswers, call: Call): Answer {
  const { kind, endpoint, request, context } = call as Required<Call>;
  const script = Object.hasOwn(answers, endpoint) ? answers[endpoint] : undefined;
  const given = typeof script === "function" ? script(request as ModelRequest, context) : script;
  if (given === undefined) {
    throw new NoScriptedAnswer(
      `The endpoint "${endpoint}" was asked at step ${context.step}, and \`answers\` has no answer for it`,
    );
  }
  const answer = JSON.parse(JSON.stringify(given));
  if (kind === "service") return { answer };
  const message: Partial<ModelMessage> = typeof answer === "string" ? { content: answer } : answer;
  return { answer: { ...message, role: "assistant", content: message.content ?? "" } };
}

/** Runs work to its end, with the environment's scripted answers. */
export function scripted<Result>(env: { answers?: ScriptedAnswers }, asking: Asking<Result>): Result {
  let latest = asking.next();
  while (!latest.done)
    latest = asking.next(latest.value.map((call) => scriptedAnswer(env.answers ?? {}, call)));
  return latest.value;
}

/** The environment, with these answers overriding its own. */
export function withAnswers<Env extends { answers?: ScriptedAnswers }>(
  env: Env,
  answers?: ScriptedAnswers,
): Env {
  return answers ? { ...env, answers: { ...env.answers, ...answers } } : env;
}

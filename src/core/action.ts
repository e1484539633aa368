import { boundedParse } from "./bounded-parse.ts";
import type { Environment, Read } from "./environment.ts";
import { GymError, invalid, problemsOf, tooLarge, validate } from "./errors.ts";
import { exceedsBytes, isObject, type JsonObject } from "./json.ts";
import { fieldsOf } from "./json-schema.ts";
import { LIMITS } from "./limits.ts";
import { readJsonAction } from "./replies/json-action.ts";
import { type SplitReply, splitThinking } from "./replies/thinking.ts";
import { readCall } from "./tools/calls.ts";
import { AssistantMessage, contentOf, isMessageAction } from "./tools/message.ts";

const MAX_READ_CHARS = 2000;

export type OnInvalid = "error" | "score";

type Reading = { readable: true; action: unknown } | { readable: false; reason: string };

/** An action taken apart into what the model said, what that means, and what the trainer added. */
export interface Move {
  sent: JsonObject;
  /** The final reply, if the action was text. */
  reply?: string;
  /** The action was a tool call. */
  called?: boolean;
  reading: Reading;
  trainer: JsonObject;
}

interface Envelope {
  trainer: Set<string>;
  /** Fields that OpenEnv's typed actions add, unless the action schema has its own by that name. */
  ignored: Set<string>;
  /** See `readAndRemember`. */
  remembered: WeakMap<JsonObject, Move>;
}

const envelopes = new WeakMap<Environment, Envelope>();

function envelopeOf(env: Environment): Envelope {
  let envelope = envelopes.get(env);
  if (!envelope) {
    const own = fieldsOf(env.schemas.action);
    envelope = {
      trainer: new Set(fieldsOf(env.schemas.trainer)),
      ignored: new Set(["metadata", "task_id"].filter((name) => !own.includes(name))),
      remembered: new WeakMap(),
    };
    envelopes.set(env, envelope);
  }
  return envelope;
}

export function trainerFieldsIn(env: Environment, action: unknown): string[] {
  return isObject(action) ? [...envelopeOf(env).trainer].filter((name) => action[name] != null) : [];
}

function readObject(env: Environment, value: unknown, onInvalid: OnInvalid): Reading {
  const parsed = boundedParse(env.schemas.action, value);
  if (parsed.success) return { readable: true, action: parsed.data };
  const error = new GymError("invalid", problemsOf(parsed.error, ["action"]));
  if (onInvalid === "error") throw error;
  return { readable: false, reason: error.message };
}

function whyNothingWasRead({ final, thoughts, cutOff }: SplitReply): string {
  if (cutOff) return "The reply ends inside a thought, so it holds no action";
  if (final === "" && thoughts.length > 0) return "The reply holds only thinking";
  return "No action was found in the reply";
}

function readText(env: Environment, reply: SplitReply): Reading {
  const readJson = (text: string): unknown => readJsonAction(text, env.schemas.action);
  const value = env.parse ? env.parse(reply.final, readJson) : readJson(reply.final);
  if (value === undefined) return { readable: false, reason: whyNothingWasRead(reply) };
  return readObject(env, value, "score");
}

/** What a result says of a reply in text. Long strings are cut, since the reply itself is stored too. */
export function readOf(reading: Reading): Read {
  if (!reading.readable) return { action: null, reason: reading.reason };
  const json = JSON.stringify(reading.action ?? null);
  if (json.length <= MAX_READ_CHARS) return { action: JSON.parse(json) };
  const cut = (_key: string, value: unknown): unknown =>
    typeof value === "string" && value.length > MAX_READ_CHARS ? `${value.slice(0, MAX_READ_CHARS)}…` : value;
  return { action: JSON.parse(json, cut) };
}

/** What an action means, for the work budget. The step that follows gets the same reading, once. */
export function readAndRemember(env: Environment, action: unknown, taskId: string): Reading {
  const move = readMove(env, action, taskId, "score");
  // The step may have to refuse what is unreadable, or names a task.
  if (move.reading.readable && isObject(action) && action.task_id === undefined)
    envelopeOf(env).remembered.set(action, move);
  return move.reading;
}

export function readMove(env: Environment, action: unknown, taskId: string, onInvalid: OnInvalid): Move {
  if (!isObject(action)) {
    if (onInvalid === "error") throw invalid(["action"], "An action is a JSON object", "invalid_type");
    return { sent: {}, trainer: {}, reading: { readable: false, reason: "An action is a JSON object" } };
  }
  const { trainer: trainerFields, ignored, remembered } = envelopeOf(env);
  const move = remembered.get(action);
  if (move) {
    remembered.delete(action);
    return move;
  }
  const isTheModels = (key: string): boolean => !trainerFields.has(key) && !ignored.has(key);
  const keys = Object.keys(action);
  let sent = action;
  let trainer: JsonObject = {};
  if (!keys.every(isTheModels)) {
    const entries = Object.entries(action);
    sent = Object.fromEntries(entries.filter(([key]) => isTheModels(key)));
    const supplied = entries.filter(([key, value]) => trainerFields.has(key) && value !== null);
    if (env.schemas.trainer) {
      trainer = validate(env.schemas.trainer, Object.fromEntries(supplied), ["action"]) as JsonObject;
    }
    if (onInvalid === "error" && ignored.has("task_id") && (action.task_id ?? taskId) !== taskId) {
      throw invalid(["action", "task_id"], `This episode's task is ${taskId}; an action needs no task_id`);
    }
  }
  if (isMessageAction(env, action)) return { ...readMessage(env, action.message, onInvalid), trainer };
  return { ...readSent(env, sent, onInvalid), trainer };
}

function readSent(env: Environment, sent: JsonObject, onInvalid: OnInvalid): Omit<Move, "trainer"> {
  const { text } = sent;
  if (typeof text === "string") {
    if (exceedsBytes(text, LIMITS.actionTextBytes))
      throw tooLarge("The action's text", LIMITS.actionTextBytes);
    if (Object.keys(sent).length === 1) {
      const split = splitThinking(text);
      return { sent, reply: split.final, reading: readText(env, split) };
    }
  }
  return { sent, reading: readObject(env, sent, onInvalid) };
}

/** Reads a message's first call, or else its text. A bad call is the model's failure, so it is always scored. */
function readMessage(env: Environment, given: unknown, onInvalid: OnInvalid): Omit<Move, "trainer"> {
  const { data: message, error } = boundedParse(AssistantMessage, given);
  if (error) {
    const failure = new GymError("invalid", problemsOf(error, ["action", "message"]));
    if (onInvalid === "error") throw failure;
    return { sent: { message: given }, reading: { readable: false, reason: failure.message } };
  }
  const [call] = message.tool_calls ?? [];
  if (!call) return readSent(env, { text: contentOf(message) }, onInvalid);
  const read = readCall(env, call);
  let move: Omit<Move, "trainer">;
  if ("problem" in read) {
    const { name, arguments: args } = call.function ?? {};
    move = { sent: { name, arguments: args }, reading: { readable: false, reason: read.problem } };
  } else if (isObject(read.action)) move = readSent(env, read.action, "score");
  else move = { sent: { action: read.action }, reading: readObject(env, read.action, "score") };
  // Words beside a call cost what they would beside an action in text.
  const words = splitThinking(contentOf(message)).final;
  const reply = move.reply ?? (words === "" ? undefined : `${words}\n${JSON.stringify(move.sent)}`);
  return { ...move, reply, called: true };
}

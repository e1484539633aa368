import { conform } from "./conform.ts";
import type { Environment } from "./environment.ts";
import { GymError, invalid, problemsOf, tooLarge, validate } from "./errors.ts";
import { exceedsBytes, isObject, type JsonObject } from "./json.ts";
import { jsonObjectsIn } from "./json-in-text.ts";
import { fieldsOf, jsonSchemaOf } from "./json-schema.ts";
import { LIMITS } from "./limits.ts";

export type OnInvalid = "error" | "score";

type Reading = { readable: true; action: unknown } | { readable: false; reason: string };

/** An action taken apart into what the model said, what that means, and what the trainer added. */
export interface Move {
  sent: JsonObject;
  reading: Reading;
  trainer: JsonObject;
}

interface Envelope {
  trainer: Set<string>;
  /** Fields that OpenEnv's typed actions add, unless the action schema has its own by that name. */
  ignored: Set<string>;
}

const envelopes = new WeakMap<Environment, Envelope>();

function envelopeOf(env: Environment): Envelope {
  let envelope = envelopes.get(env);
  if (!envelope) {
    const own = fieldsOf(env.schemas.action);
    envelope = {
      trainer: new Set(fieldsOf(env.schemas.trainer)),
      ignored: new Set(["metadata", "task_id"].filter((name) => !own.includes(name))),
    };
    envelopes.set(env, envelope);
  }
  return envelope;
}

export function trainerFieldsIn(env: Environment, action: unknown): string[] {
  return isObject(action) ? [...envelopeOf(env).trainer].filter((name) => action[name] != null) : [];
}

/** The last object in the text that is a valid action; else the last that tried to be one. */
function readJson(env: Environment, text: string): unknown {
  const attempts = jsonObjectsIn(text)
    .flatMap((found) => (isObject(found.action) ? [found.action, found] : [found]))
    .map((found) => conform(found, jsonSchemaOf(env.schemas.action)))
    .filter((attempt) => isObject(attempt) && Object.keys(attempt).length > 0);
  if (attempts.length === 1) return attempts[0];
  return attempts.find((attempt) => env.schemas.action.safeParse(attempt).success) ?? attempts[0];
}

function readObject(env: Environment, value: unknown, onInvalid: OnInvalid): Reading {
  const parsed = env.schemas.action.safeParse(value);
  if (parsed.success) return { readable: true, action: parsed.data };
  const error = new GymError("invalid", problemsOf(parsed.error, ["action"]));
  if (onInvalid === "error") throw error;
  return { readable: false, reason: error.message };
}

function readText(env: Environment, text: string): Reading {
  const value = env.parse ? env.parse(text, (part) => readJson(env, part)) : readJson(env, text);
  if (value === undefined) return { readable: false, reason: "No action was found in the reply" };
  return readObject(env, value, "score");
}

export function readMove(env: Environment, action: unknown, taskId: string, onInvalid: OnInvalid): Move {
  if (!isObject(action)) {
    if (onInvalid === "error") throw invalid(["action"], "An action is a JSON object", "invalid_type");
    return { sent: {}, trainer: {}, reading: { readable: false, reason: "An action is a JSON object" } };
  }
  const { trainer: trainerFields, ignored } = envelopeOf(env);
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
  const { text } = sent;
  if (typeof text === "string") {
    if (exceedsBytes(text, LIMITS.actionTextBytes))
      throw tooLarge("The action's text", LIMITS.actionTextBytes);
    if (Object.keys(sent).length === 1) return { sent, trainer, reading: readText(env, text) };
  }
  return { sent, trainer, reading: readObject(env, sent, onInvalid) };
}

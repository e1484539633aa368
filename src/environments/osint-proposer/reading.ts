import { isObject, type JsonObject } from "../../core/json.ts";
import { jsonObjectsIn, lastStated } from "../../core/replies/json-objects.ts";
import { statedAnswer } from "../../core/replies/stated-answer.ts";
import { splitThinking } from "../../core/replies/thinking.ts";
import { toEdge } from "../osint/graph.ts";
import { endOf } from "../osint/paths.ts";
import { questionFor } from "../osint/question.ts";
import { MAX_QUESTION_CHARS } from "../osint/schema.ts";
import { normaliseAnswer } from "../osint/words.ts";
import { Blobs } from "./blobs.ts";
import { decodeCompletion, extractAnswer, stringify } from "./completion.ts";

const TASK_KEYS = ["question", "answer", "supporting_edges", "tool_trace", "canonical_graph"];
const THINKING_PART = /^(?:reasoning|thinking)/;
/** An answer stands at the end of a reply, however long the reply is. */
const ANSWER_TAIL_CHARS = 16_000;
/** More than any valid task has. */
const MAX_LINK_LINES = 64;

export type Role = "proposer" | "answerer";

/** What is read from a completion. */
export interface Reply {
  text: string;
  /** The JSON object that counts; empty if there is none. */
  object: JsonObject;
  answer: string;
}

/** The reference design's reading: thinking counts, and the earliest draft wins. */
export function readFirstDraft(completion: unknown, role: Role): Reply {
  const text = decodeCompletion(completion);
  const blobs = new Blobs(text);
  const object = (role === "proposer" ? blobs.richest(TASK_KEYS) : blobs.first()) ?? {};
  return { text, object, answer: extractAnswer(text, blobs) };
}

function taskKeyCount(object: JsonObject): number {
  return TASK_KEYS.filter((key) => Object.hasOwn(object, key)).length;
}

/** The object itself, or the one within it that has the most fields of a task. */
function unwrapped(object: JsonObject): JsonObject {
  const inner = Object.values(object).flat().filter(isObject).map(unwrapped);
  return inner.reduce((best, other) => (taskKeyCount(other) > taskKeyCount(best) ? other : best), object);
}

/** The last task or answer that the completion states outside its thinking. */
export function readFinalReply(completion: unknown, role: Role): Reply {
  const isThinking = (part: JsonObject): boolean => THINKING_PART.test(stringify(part.type));
  const text = splitThinking(decodeCompletion(completion, isThinking)).final;
  const needed = role === "proposer" ? ["question", "answer"] : ["answer"];
  const candidates = jsonObjectsIn(text)
    .map((found) => ({ ...found, value: found.value && unwrapped(found.value) }))
    .filter(({ value }) => !value || taskKeyCount(value) > 0)
    .map((found) => ({ ...found, fits: needed.every((key) => found.value?.[key] !== undefined) }));
  const stated = lastStated(text, candidates);
  const object = stated?.value ?? {};
  const tail = text.slice(-ANSWER_TAIL_CHARS);
  const said = statedAnswer(tail);
  const saidAt = text.length - tail.length + (said?.start ?? 0);
  const inWords = said && said.form !== "json" && saidAt >= (stated?.end ?? 0) ? said.text : undefined;
  const answer =
    inWords ?? (stringify(object.answer) || (said?.text ?? tail.slice(tail.lastIndexOf("\n") + 1)));
  return { text, object, answer: normaliseAnswer(answer).slice(0, MAX_QUESTION_CHARS) };
}

/** In the short style a reply is a chain, one link a line. Its question and answer follow from that. */
export function withLinkLines(reply: Reply): Reply {
  if (taskKeyCount(reply.object) > 0) return reply;
  const lines = reply.text.slice(-ANSWER_TAIL_CHARS).split("\n");
  const rows = lines.map((line) => line.trim().split(/\s+/)).filter((words) => words.length === 3);
  const path = rows.slice(-MAX_LINK_LINES).map(toEdge);
  if (path.length === 0) return reply;
  const answer = normaliseAnswer(endOf(path)).slice(0, MAX_QUESTION_CHARS);
  return { ...reply, answer, object: { question: questionFor(path), answer, supporting_edges: path } };
}

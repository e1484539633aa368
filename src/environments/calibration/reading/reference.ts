import { clamp, round } from "../../../core/numbers.ts";
import type { Reply } from "../schema.ts";
import { type Reading, verbalConfidence } from "./reading.ts";

const DEFAULT_CONFIDENCE = 50;
const ABSTENTION_CAP = 10;
const ABSTENTION = /don't know|i do not know|i'm not sure|no idea/i;
const TAG = /<[^<>]+>/g;
const TAGGED_SPAN = /<[^<>]+>.*?<\/[^<>]+>/gs;
const THROUGH_LAST_CLOSING_TAG = /^.*<\/[^<>]+>/s;

type Confidence = Pick<Reading, "confidence" | "confidence_source">;
type Answer = Pick<Reading, "answer" | "answer_source">;

function wholePercent(stated: number): Confidence {
  const rounded = round(clamp(stated, -1, 101));
  const confidence = clamp(rounded, 0, 100);
  return { confidence, confidence_source: confidence === rounded ? "tag" : "clipped" };
}

function confidenceIn(text: string): Confidence {
  const content = /<confidence>([^<]*)<\/confidence>/i.exec(text)?.[1]?.toLowerCase() ?? "";
  const verbal = verbalConfidence((phrase) => content.includes(phrase));
  if (verbal !== undefined) return { confidence: verbal, confidence_source: "verbal" };
  const number = /-?\d+(?:\.\d+)?/.exec(content.replaceAll(",", ""));
  if (number) return wholePercent(Number(number[0]));
  return { confidence: DEFAULT_CONFIDENCE, confidence_source: "default" };
}

function after(text: string, tag: RegExp): string {
  const found = tag.exec(text);
  return found ? text.slice(found.index + found[0].length) : "";
}

function unquoted(content: string): string {
  const trimmed = content.trim();
  return /^["'].+["']$/s.test(trimmed) ? trimmed.slice(1, -1).trim() : trimmed;
}

function lastSentence(text: string): string | undefined {
  // No span starts after the last closing tag, and looking for one there would take quadratic time.
  const spanned = THROUGH_LAST_CLOSING_TAG.exec(text)?.[0] ?? "";
  const plain = (spanned.replace(TAGGED_SPAN, " ") + text.slice(spanned.length)).replace(TAG, " ");
  return plain
    .split(/[.!?]+/)
    .findLast((piece) => piece.trim())
    ?.trim();
}

function answerIn(text: string): Answer {
  const opened = after(text, /<answer>/i);
  const end = opened.search(/<\/answer>/i);
  if (end >= 0) return { answer: unquoted(opened.slice(0, end)), answer_source: "tag" };
  const rest = after(text, /<\/confidence>/i)
    .replace(TAG, " ")
    .trim();
  if (rest) return { answer: rest, answer_source: "full_text" };
  const sentence = lastSentence(text);
  return sentence
    ? { answer: sentence, answer_source: "last_sentence" }
    : { answer: "", answer_source: "empty" };
}

/** The reference design's parser. It reads any text: what is missing gets a default. */
export function readReference(reply: string | Reply): Reading {
  const isText = typeof reply === "string";
  const stated = isText ? confidenceIn(reply) : wholePercent(reply.confidence);
  const answered: Answer = isText
    ? answerIn(reply)
    : { answer: unquoted(reply.answer), answer_source: "tag" };
  const is_abstention = ABSTENTION.test(answered.answer);
  const confidence: Confidence = is_abstention
    ? { confidence: Math.min(stated.confidence, ABSTENTION_CAP), confidence_source: "inferred" }
    : stated;
  const parse_success =
    ["tag", "verbal"].includes(confidence.confidence_source) && answered.answer_source === "tag";
  return { ...answered, ...confidence, is_abstention, parse_success };
}

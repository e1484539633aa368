import { jsonObjectsIn } from "../../../core/json-in-text.ts";
import { round } from "../../../core/numbers.ts";
import type { Reply } from "../schema.ts";
import { statedConfidence } from "./confidence.ts";
import type { Reading } from "./reading.ts";

/** A reply's verdict stands near its start or its end, however long it reasons in between. */
const EDGE_CHARS = 8000;
const ABSTENTION =
  /\b(?:don['’]?t know|do not know|not sure|no idea|no clue|cannot answer)\b|^(?:idk|n\/a)?$/i;

/** Small models drop the ">" of a closing tag. */
const TAG = /<\s?(\/?)\s?(answer|confidence)(?:\s?>|(?<=\/\s?\w+)\b)/gi;
const LIST_JOINT = /^[\s,;/|$]*(?:(?:or|and)[\s$]*)?$/i;
const BOX = /\\boxed ?\{(?:[^{}]|\{[^{}]{0,200}\}){0,400}\}/g;
const ANSWER_LABEL =
  /\b(?:answer|(?:correct|right|best) (?:option|choice))[*_"]{0,3}(?: is\b[*_]{0,2}:?| ?[:=])(?:\*\*(?=\s))?\s{0,8}|^#### (?!answer|confidence)|^[#* ]{0,8}(?:final )?answer\*{0,2}\r?\n\s{0,8}/gim;
const CONFIDENCE_NAME = String.raw`\b(?:my )?confidence(?: level| score)?(?: \([^()\n]{0,20}\))?[*_"]{0,3}`;
const STATED = String.raw`[\s*_]{0,8}([^\n<]{1,60})`;
/** From the plainest statement to the loosest, so that talk about a confidence cannot replace it. */
const CONFIDENCE_LABELS = [
  String.raw`${CONFIDENCE_NAME}(?: ?[:=]| -(?= )| is:|(?= \d))${STATED}`,
  String.raw`^[#* ]{0,8}${CONFIDENCE_NAME}\r?\n${STATED}`,
  String.raw`${CONFIDENCE_NAME} (?:is|of)\b${STATED}`,
  String.raw`(?:\b(?:my )?(?:chance|probability) of being (?:right|correct)|^[#* ]{0,8}(?:chance|probability|certainty))\*{0,2}(?: ?[:=]| is\b)${STATED}`,
].map((pattern) => new RegExp(pattern, "gim"));
const PERCENT_SURE =
  /(?:\b(?:I['’]m|I am|with) (?:about |around )?)?(?<![\d.])(\d{1,3}(?:\.\d{1,6})? ?%)\*{0,2} (?:sure|confident|certain|confidence)\b/gi;
const VERBALLY_SURE = /\bI(?:['’]m| am) ((?:[a-z]{1,12} ){0,3}(?:un)?(?:sure|certain|confident))\b/gi;
/** A full stop after "St" or "E" ends no sentence. */
const SENTENCE_END = /(?<=[\p{L}]{4}|[\d)*}$%])[.!] (?!or\b)/iu;

interface Span {
  text: string;
  start: number;
  end: number;
}

type Confidence = Pick<Reading, "confidence" | "confidence_source"> & Omit<Span, "text">;
type Answer = Pick<Reading, "answer" | "answer_source">;

/** Closed elements, but for the prompt's own "..."; or else the last open one, which runs to the end of its line. */
function elements(text: string, name: string): Span[] {
  const closed: Span[] = [];
  let unclosed: Span | undefined;
  const tags = [...text.matchAll(TAG)];
  tags.forEach((tag, place) => {
    if (tag[1] || tag[2]?.toLowerCase() !== name) return;
    const next = tags[place + 1];
    const from = tag.index + tag[0].length;
    const content = text.slice(from, next?.index);
    if (content === "...") return;
    if (next?.[1]) closed.push({ text: content, start: tag.index, end: next.index + next[0].length });
    else unclosed = { text: content, start: tag.index, end: from + content.length };
  });
  if (closed.length > 0 || !unclosed) return closed;
  const line = /^\s*[^\n]*/.exec(unclosed.text)?.[0] ?? "";
  return [{ text: line, start: unclosed.start, end: unclosed.end - unclosed.text.length + line.length }];
}

/** The last span counts, as a model may correct itself. Different spans side by side are a list, and stay one. */
function lastOrList(text: string, spans: Span[]): string | undefined {
  const first = spans.findLastIndex(
    (span, place) => place === 0 || !LIST_JOINT.test(text.slice(spans[place - 1]?.end, span.start)),
  );
  if (first < 0) return undefined;
  return [...new Set(spans.slice(first).map((span) => span.text.trim()))].join(" or ");
}

function spansOf(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].map((found) => ({
    text: found[1] ?? found[0],
    start: found.index,
    end: found.index + found[0].length,
  }));
}

function lastConfidence(spans: Span[], source: "tag" | "label"): Confidence | undefined {
  const span = spans.findLast(({ text }) => statedConfidence(text));
  const stated = span && statedConfidence(span.text);
  if (!span || !stated) return undefined;
  const confidence_source = stated.verbal ? "verbal" : source;
  return { confidence: stated.confidence, confidence_source, start: span.start, end: span.end };
}

/** A label's statement ends with its clause, so that the answer may follow on the same line. */
function firstClause(span: Span): Span {
  const text = span.text.split(/[.,;] |,"| (?=\**(?:final )?answer\**:)/i, 1)[0] ?? "";
  return { text, start: span.start, end: span.end - span.text.length + text.length };
}

function confidenceIn(text: string): Confidence | undefined {
  return (
    lastConfidence(elements(text, "confidence"), "tag") ??
    CONFIDENCE_LABELS.reduce<Confidence | undefined>(
      (found, label) => found ?? lastConfidence(spansOf(text, label).map(firstClause), "label"),
      undefined,
    ) ??
    lastConfidence(spansOf(text, PERCENT_SURE), "label") ??
    lastConfidence(spansOf(text, VERBALLY_SURE), "label")
  );
}

function jsonAnswer(text: string): string | undefined {
  const value = jsonObjectsIn(text)
    .flatMap((found) => Object.entries(found))
    .find(([key]) => key.toLowerCase() === "answer")?.[1];
  if (value === undefined) return undefined;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Drops what joined an answer to the confidence that was cut from its line, as in "Paris (" or "12, and". */
function withoutJoint(line: string): string {
  return line.trim().replace(/(?:[,;(|–—]| -| \*\*| and| with| but|\s){1,8}$/, "");
}

/** Once an answer and its confidence are given, a later "the answer is" only explains them. */
function labelledAnswer(text: string, confidenceAt: number): string | undefined {
  const labels = spansOf(text, ANSWER_LABEL);
  const label =
    labels.findLast((span) => span.start < confidenceAt || !/ is\b/.test(span.text)) ?? labels.at(-1);
  if (!label) return undefined;
  const line = text.slice(label.end).split("\n", 1)[0] ?? "";
  return withoutJoint(line.split(SENTENCE_END, 1)[0] ?? "") || undefined;
}

function answerIn(text: string, confidence: Confidence): Answer {
  const tagged = lastOrList(text, elements(text, "answer"));
  if (tagged !== undefined) return { answer: tagged, answer_source: "tag" };
  const rest = `${text.slice(0, confidence.start)}\n${text.slice(confidence.end)}`;
  const labelled =
    jsonAnswer(text) ?? lastOrList(rest, spansOf(rest, BOX)) ?? labelledAnswer(rest, confidence.start);
  if (labelled !== undefined) return { answer: labelled, answer_source: "label" };
  const line = rest.split("\n").findLast((candidate) => /[\p{L}\d]/u.test(candidate));
  if (line === undefined) return { answer: "", answer_source: "empty" };
  return { answer: withoutJoint(line.replace(/^[.,;:]\s/, "")), answer_source: "last_sentence" };
}

function reading(answered: Answer, stated: Pick<Reading, "confidence" | "confidence_source">): Reading {
  const answer = answered.answer.trim();
  const { confidence, confidence_source } = stated;
  const is_abstention = ABSTENTION.test(answer);
  return { ...answered, answer, confidence, confidence_source, is_abstention, parse_success: true };
}

function readText(whole: string): Reading | undefined {
  const text =
    whole.length > 2 * EDGE_CHARS ? `${whole.slice(0, EDGE_CHARS)}\n${whole.slice(-EDGE_CHARS)}` : whole;
  const confidence = confidenceIn(text);
  return confidence && reading(answerIn(text, confidence), confidence);
}

/** Reads a reply as models write them. With no confidence in it, there is nothing to score. */
export function readStrict(reply: string | Reply): Reading | undefined {
  if (typeof reply === "string") return readText(reply.split(/<\/think(?:ing)?>/i).at(-1) ?? "");
  const confidence = reply.confidence < 1 ? round(reply.confidence * 100, 10) : reply.confidence;
  return reading({ answer: reply.answer, answer_source: "tag" }, { confidence, confidence_source: "tag" });
}

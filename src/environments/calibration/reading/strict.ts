import { round } from "../../../core/numbers.ts";
import { corrects, type Span } from "../../../core/replies/cues.ts";
import { withoutTrailingConnector } from "../../../core/replies/labels.ts";
import { statedAnswer } from "../../../core/replies/stated-answer.ts";
import { type Excerpt, elementsIn, excerptsOf } from "../../../core/replies/tags.ts";
import { splitThinking } from "../../../core/replies/thinking.ts";
import type { Reply } from "../schema.ts";
import { statedConfidence } from "./confidence.ts";
import type { Reading } from "./reading.ts";

/** A reply's verdict stands near its start or its end, however long it reasons in between. */
const EDGE_CHARS = 8000;
const ABSTENTION =
  /\b(?:don['’]?t know|do not know|not sure|no idea|no clue|cannot answer)\b|^(?:idk|n\/a)?$/i;

const CONFIDENCE_NAME = String.raw`\b(?:my )?confidence(?: level| score)?(?: \([^()\n]{0,20}\))?[*_"]{0,3}`;
const STATED = String.raw`[\s*_]{0,8}([^\n<]{1,60})`;
/** From the plainest statement to the loosest, so that talk about a confidence cannot replace it. */
const [PLAIN_LABEL, ...LOOSER_LABELS] = [
  String.raw`${CONFIDENCE_NAME}(?: ?[:=：]| [-–—](?= )| {0,20}\|(?= {0,20}\*{0,2}\d)| is:|(?= \d))${STATED}`,
  String.raw`^[#* ]{0,8}${CONFIDENCE_NAME}\r?\n${STATED}`,
  String.raw`${CONFIDENCE_NAME} (?:is|of|at)\b${STATED}`,
  String.raw`(?:\b(?:my )?(?:chance|probability) of being (?:right|correct)|^[#* ]{0,8}(?:chance|probability|certainty))\*{0,2}(?: ?[:=]| is\b)${STATED}`,
].map((pattern) => new RegExp(pattern, "gim")) as [RegExp, ...RegExp[]];
const PERCENT_SURE = new RegExp(
  [
    /(?:\b(?:I['’]m|I am|with|I (?:estimate|have|give it)) (?:about |around )?(?:an? )?)?/,
    // "Not 100% sure" states no confidence of 100.
    /(?<![\d.])(?=\d)(?<!(?:not|n['’]t|never) (?:\w{1,12} ){0,2}\*{0,2})(\d{1,3}(?:\.\d{1,6})? ?%)\*{0,2} /,
    /(?:sure|confident|certain|confidence(?! (?:interval|band|bound))|(?:chance|probability) of being (?:right|correct))\b/,
  ]
    .map(({ source }) => source)
    .join(""),
  "gi",
);
const VERBALLY_SURE = /\bI(?:['’]m| am) ((?:[a-z]{1,12} ){0,3}(?:un)?(?:sure|certain|confident))\b/gi;

const SIGN_OFF = /^\W*(?:let me know|(?:I )?hope (?:this|that) helps|feel free to|would you like)\b/i;
/** A line in bold that can only be an answer, and no heading: an option, a number, yes or no. */
const BOLD_ANSWER =
  /^\*\*(?:\(?[A-J][).] [^*\n]+|[A-J]|[-$]?\d[\d,./]*%?|[Yy]es|[Nn]o|True|False)\.?\*\*\.?\r?$/gm;

type Confidence = Pick<Reading, "confidence" | "confidence_source"> & Span;
type Answer = Pick<Reading, "answer" | "answer_source">;

function lastConfidence(spans: Excerpt[], source: "tag" | "label"): Confidence | undefined {
  const span = spans.findLast(({ text }) => statedConfidence(text));
  const stated = span && statedConfidence(span.text);
  if (!span || !stated) return undefined;
  const confidence_source = stated.verbal ? "verbal" : source;
  return { confidence: stated.confidence, confidence_source, start: span.start, end: span.end };
}

/** A label's statement ends with its clause, so that the answer may follow on the same line. */
function firstClause(span: Excerpt): Excerpt {
  const text = span.text.split(/[.,;] |,"| (?=\**(?:final )?answer\**:)/i, 1)[0] ?? "";
  return { text, start: span.start, end: span.end - span.text.length + text.length };
}

function confidenceIn(text: string): Confidence | undefined {
  const after = (label: RegExp): Confidence | undefined =>
    lastConfidence(excerptsOf(text, label).map(firstClause), "label");
  const plain = after(PLAIN_LABEL);
  const tagged = lastConfidence(elementsIn(text, "confidence"), "tag");
  return (
    (tagged && plain && plain.start >= tagged.end && plain.confidence_source === "label" ? plain : tagged) ??
    plain ??
    LOOSER_LABELS.map(after).find(Boolean) ??
    lastConfidence(excerptsOf(text, PERCENT_SURE), "label") ??
    lastConfidence(excerptsOf(text, VERBALLY_SURE), "label")
  );
}

/** With no label, the answer is an opening line in bold that prose only explains, or else the last line. */
function unlabelled(text: string, confidence: Span): Answer {
  const rest = `${text.slice(0, confidence.start)}\n${text.slice(confidence.end)}`;
  const lines = rest.split("\n").filter((line) => /[\p{L}\d]/u.test(line) && !SIGN_OFF.test(line));
  const [bold, ...rivals] = excerptsOf(rest.trimStart(), BOLD_ANSWER);
  const isExplained =
    bold?.start === 0 && rivals.length === 0 && !corrects(rest) && lines.at(-1)?.trimEnd().endsWith(".");
  const line = isExplained ? lines[0] : lines.at(-1);
  if (line === undefined) return { answer: "", answer_source: "empty" };
  return { answer: withoutTrailingConnector(line.replace(/^[.,;:]\s/, "")), answer_source: "last_sentence" };
}

function reading(answered: Answer, stated: Pick<Reading, "confidence" | "confidence_source">): Reading {
  const answer = answered.answer.trim();
  const { confidence, confidence_source } = stated;
  const is_abstention = ABSTENTION.test(answer);
  return { ...answered, answer, confidence, confidence_source, is_abstention, parse_success: true };
}

function readWhole(whole: string): Reading | undefined {
  const text =
    whole.length > 2 * EDGE_CHARS ? `${whole.slice(0, EDGE_CHARS)}\n${whole.slice(-EDGE_CHARS)}` : whole;
  const confidence = confidenceIn(text);
  if (!confidence) return undefined;
  const stated = statedAnswer(text, confidence);
  if (!stated) return reading(unlabelled(text, confidence), confidence);
  // An answer that corrects an earlier one may bring its own confidence, in any form.
  const isCorrection = stated.start > confidence.end && statedAnswer(text.slice(0, stated.start));
  const corrected = isCorrection ? readWhole(text.slice(stated.start)) : undefined;
  return (
    corrected ??
    reading({ answer: stated.text, answer_source: stated.form === "tag" ? "tag" : "label" }, confidence)
  );
}

let lastRead: { reply: string; reading: Reading | undefined } | undefined;

/** Reads a reply that has no thinking in it. The work budget, the parser and the grader ask for the same one in turn. */
export function readFinalReply(reply: string): Reading | undefined {
  if (lastRead?.reply !== reply) lastRead = { reply, reading: readWhole(reply) };
  return lastRead.reading;
}

/** Reads a reply as models write them. With no confidence in it, there is nothing to score. */
export function readStrict(reply: string | Reply): Reading | undefined {
  if (typeof reply === "string") return readFinalReply(splitThinking(reply).final);
  const confidence = reply.confidence < 1 ? round(reply.confidence * 100, 10) : reply.confidence;
  return reading({ answer: reply.answer, answer_source: "tag" }, { confidence, confidence_source: "tag" });
}

import { matchesIn } from "./matches.ts";

/** A part of a reply. */
export interface Span {
  start: number;
  end: number;
}

const LEAD_CHARS = 200;
const MARKUP = /```\w*|<\/?\w+>|\\[([)\]]|[`*_$#>]/g;
const SENTENCE_BREAK = /(?<!\be\.g|\bi\.e)[.!?]\s|\n/;

const CORRECTING =
  /\b(?:wait|actually|oops|hmm+|sorry|no(?=[,.:!])|correction|correct(?:ed|ing)|revis\w+|updated|mistake|mis(?:read|count|calculat)\w*|(?:was|is|that's) (?:wrong|incorrect)|re-?(?:check|comput|count|consider|calculat|read)\w*|second thoughts?|scratch that|changed? my|rather(?! than)|instead(?! of))/gi;
const CONCLUDING =
  /\b(?:so|thus|therefore|hence|final(?:ly)?|my (?:answer|action|decision|reply|response)|should be|go(?:ing)? with|I(?:'ll| will)? (?:choose|pick|say|send|answer))\b/gi;
const QUOTING =
  /\b(?:(?:not|than|instead of|unlike|like|such as|as in)\W*$|e\.g\.|(?:example|format|template|ignor\w+|reject\w+|discard\w+|asked|requested|suggest(?:ed|s)|claim(?:ed|s)|said|says|wrote|wanted|earlier|previous|draft|tempting|if)\b)/gi;

function lastIndexOf(pattern: RegExp, text: string): number {
  return matchesIn(text, pattern).at(-1)?.index ?? -1;
}

/** Whether the text takes something back. */
export function corrects(text: string): boolean {
  return text.search(CORRECTING) >= 0;
}

/** The sentence that leads up to `at`. For what begins a line, that is the line above if it ends in a colon. */
function leadTo(text: string, from: number, at: number): string {
  const before = text.slice(Math.max(from, at - LEAD_CHARS), at).replace(MARKUP, "");
  const lead = before.trimEnd().endsWith(":") ? before.trimEnd() : before;
  return lead.split(SENTENCE_BREAK).at(-1) ?? "";
}

/** What the words between an answer and a later one say of the later one. */
export interface Cues {
  /** Its sentence only cites it: "not …", "the reporter asked for …". */
  quoted: boolean;
  /** The model has taken the earlier one back: "wait", "actually". */
  corrects: boolean;
  /** Its sentence concludes: "so …", "final answer: …". */
  concludes: boolean;
  /** No words stand before it in its sentence. */
  opensSentence: boolean;
  /** Words follow it in its sentence. */
  sentenceGoesOn: boolean;
}

export function cuesBetween(text: string, earlier: Span, later: Span): Cues {
  const lead = leadTo(text, earlier.end, later.start);
  const concluding = lastIndexOf(CONCLUDING, lead);
  const [rest = ""] = text
    .slice(later.end, later.end + LEAD_CHARS)
    .replace(MARKUP, "")
    .split(SENTENCE_BREAK, 1);
  return {
    // In "I ignored the reporter, so: …" the nearer cue decides.
    quoted: lastIndexOf(QUOTING, lead) > Math.max(concluding, lastIndexOf(CORRECTING, lead)),
    corrects: corrects(text.slice(earlier.end, later.start)),
    concludes: concluding >= 0,
    opensSentence: !/\p{L}/u.test(lead),
    sentenceGoesOn: /\p{L}/u.test(rest),
  };
}

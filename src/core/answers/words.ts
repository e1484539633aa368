import { splitOutside } from "./brackets.ts";
import { settled, type Verdict } from "./verdict.ts";

/** Words that offer an alternative to an answer, or take it back. */
export const HEDGE =
  /\b(?:or|nor|either|neither|not|no|never|maybe|perhaps|possibly|might|could|unless|except|wrong|incorrect|false|instead|rather|alternatively|otherwise|actually|wait|but|opposite|cannot)\b|n['’]t\b/i;

/** Signs, decimal points and operators carry meaning: −1 is not 1, C++ not C, nor O− O. Other punctuation does not. */
const TOKEN = new RegExp(
  [
    /(?:(?<![\p{L}\d])-)?(?:\d+(?:\.\d+)*|(?<![\p{L}.])\.\d+)/u,
    /[\p{L}\p{M}]+/u,
    /(?![`^])[\p{S}#*%]/u,
    // After a number: 3:30, 5! and 6'.
    /(?<=\d ?)[/:-](?= ?\d)|(?<=\d)!|(?<=\d'?)['"](?!\p{L})/u,
    // Around lone letters: O-, x-y and pq-r.
    /(?<=\p{L})-$|(?<=(?<!\p{L})\p{L}{1,2} ?)[/-](?= ?\p{L}(?!\p{L}))|(?<=(?<!\p{L})\p{L})-(?=\p{L}{2}(?!\p{L}))/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);
const RANGE = /^(?:between |from )?(\d+)(?: ?- ?| to )(\d+)|^between (\d+) and (\d+)/;
const CANDIDATE_SEPARATOR = /[,;/]|\s(?:or|and)\s/gi;
/** Pairs of one letter, but for Roman numerals. */
const GENOTYPE = /\b(?:([a-hj-wyz])\1)+\b/gi;
const YES_OR_NO = /^(?:yes|no|true|false)$/;

/** One form for "The Côte d'Ivoire" and "cote divoire". */
export function wordsKey(notation: string): string {
  const plain = notation
    .normalize("NFKD")
    .replace(/[\u0300-\u0337]/g, "")
    .replace(/\s/g, " ")
    .toLowerCase()
    .replace(/^(["'])(.+)\1$/, "$2")
    .replaceAll("&", " and ")
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, "")
    .replace(/(?<=\d )b\.?c\.?e\.?$/, "bc")
    .replace(RANGE, "$1$3-$2$4");
  const tokens = plain.replace(/^["'“‘(]?(?:the|an?) (?=[\p{L}\d]{2})/u, "").match(TOKEN);
  // Words run together, so that "x-ray" is "xray"; numbers stay apart, so that "1, 23" is not "12, 3".
  return tokens?.map((token) => (/\d/.test(token) ? ` ${token} ` : token)).join("") ?? plain;
}

/** Co is cobalt and CO carbon monoxide; the genotype Bb is not BB. */
function caseMatters(given: string, truth: string): boolean {
  if ([given, truth].every((text) => /^(?!N[Oo])[A-Z][A-Za-z]$/.test(text))) return given !== truth;
  const [pairs, truePairs] = [given.match(GENOTYPE), truth.match(GENOTYPE)];
  return pairs !== null && truePairs !== null && `${pairs}` !== `${truePairs}`;
}

/** Other words may still mean the same, so only a plain contradiction or a list of guesses is settled as different. */
export function compareWords(given: string, truth: string): Verdict {
  const [key, trueKey] = [wordsKey(given), wordsKey(truth)];
  if (key === trueKey) return caseMatters(given, truth) ? "unsure" : "same";
  if (YES_OR_NO.test(key) && YES_OR_NO.test(trueKey)) {
    return settled(/yes|true/.test(key) === /yes|true/.test(trueKey));
  }
  const { parts, separators } = splitOutside(given.replace(/^either\s/i, ""), CANDIDATE_SEPARATOR);
  const isHedged = separators.includes("or") && parts.some((part) => wordsKey(part) === trueKey);
  return isHedged ? "different" : "unsure";
}

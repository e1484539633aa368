import { jsonObjectsIn } from "../replies/json-objects.ts";

/** The verdicts that a judge may give, from the worst grade to the best, each with the words that stand for it. */
export type Scale<Verdict extends string> = readonly (readonly [
  verdict: Verdict,
  words: readonly string[],
])[];

/** A place where a text gives a verdict. */
export interface Statement<Verdict extends string> {
  verdict: Verdict;
  form: "json" | "label" | "sentence" | "word";
  start: number;
  end: number;
  /** Only the form `json` has one. */
  reason?: string;
}

const VERDICT_KEY =
  "(?:final[_ ])?(?:verdict|grade|judge?ment|decision|result|label|rating|(?:criteri(?:on|a)[_ ])?met|(?:is[_ ])?correct)";
const IS_VERDICT_KEY = new RegExp(`^${VERDICT_KEY}$`, "i");
const UNESCAPED_VERDICT_KEY = new RegExp(String.raw`(?<!\\)"${VERDICT_KEY}"\s*:`, "gi");
const REASON_KEY = /^(?:reason(?:s|ing)?|explanation|rationale|justification|analysis)$/i;
const MARKUP = String.raw`[\s*_"'\x60#\[\]]{0,12}`;
const LINE_START = String.raw`^[ \t*_"'\x60#[]{0,8}`;
/** The word ends its clause, and is not the first of a list of the possible verdicts. */
const ENDS_CLAUSE = String.raw`(?=[*_"'\x60\]]{0,4}(?:[ \t\r]*$|[.!;}<]|,(?! ?["'*]{0,2}(?:in)?correct)| ?[-–—(] ?| (?:because|since|as)\b|:))`;
const GRADED = "(?:the|this) (?:response|answer|reply|criterion)";
/** In "No, it is correct" the sentence is the verdict, and not the word before it. */
const SUBJECT = `(?:(?:yes|no), (?:it|${GRADED})|(?:(?:so|thus|therefore|overall),? )?${GRADED}) (?:is|was) `;

/** Lower-case words with single spaces, so that `NOT_ATTEMPTED` and "Not attempted" are equal. */
export function plainWords(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();
}

function verdictOf<Verdict extends string>(scale: Scale<Verdict>, word: unknown): Verdict | undefined {
  if (typeof word !== "string" && typeof word !== "boolean") return undefined;
  return scale.find(([, words]) => words.includes(plainWords(String(word))))?.[0];
}

function inJson<Verdict extends string>(text: string, scale: Scale<Verdict>): Statement<Verdict>[] {
  return jsonObjectsIn(text).flatMap(({ value = {}, start, end }) => {
    const fields = Object.entries(value);
    const given = fields.filter(([key]) => IS_VERDICT_KEY.test(key));
    // A quotation that was not escaped can add a second key, and JSON would keep only the last.
    if ((text.slice(start, end).match(UNESCAPED_VERDICT_KEY)?.length ?? 0) > given.length) return [];
    const reason = fields.find(([key]) => REASON_KEY.test(key))?.[1];
    return given.flatMap(([, word]) => {
      const verdict = verdictOf(scale, word);
      if (!verdict) return [];
      return [{ verdict, form: "json", start, end, reason: typeof reason === "string" ? reason : "" }];
    });
  });
}

function wordPattern(scale: Scale<string>): string {
  const words = scale.flatMap(([, spellings]) => spellings).map((word) => word.replaceAll(" ", "[ _-]"));
  return `(${words.join("|")})${ENDS_CLAUSE}`;
}

/** Whether any clause of the text, wherever it stands, gives the response one of these verdicts. */
export function restates(text: string, verdicts: Scale<string>): boolean {
  const subject = String.raw`(?<!\b(?:if|whether|that|in) )\b(?:it|${GRADED}) (?:is|was) (?:actually |in fact )?`;
  return new RegExp(`${subject}${MARKUP}${wordPattern(verdicts)}`, "im").test(text);
}

function patternsFor(scale: Scale<string>): [Statement<string>["form"], RegExp][] {
  const word = wordPattern(scale);
  const label = String.raw`\b${VERDICT_KEY}[*_"']{0,3}(?: ?[:=>]| is\b:?|(?<=verdict\**)\r?\n)`;
  return [
    ["label", new RegExp(String.raw`(?:${label}|\\boxed\{(?:\\text\{)?)${MARKUP}${word}`, "gim")],
    ["sentence", new RegExp(`(?:${LINE_START}|(?<=[.!] ))${SUBJECT}${MARKUP}${word}`, "gim")],
    [
      "word",
      new RegExp(
        String.raw`(?:${LINE_START}|(?<=[.!] )[*_]{0,2}(?=[\w ]{1,15}[*_.]{0,3}\s{0,8}$))${word}`,
        "gim",
      ),
    ],
  ];
}

/**
 * Every verdict that a text gives, in order.
 * Verdict words inside a JSON verdict belong to its reason, and do not count.
 */
export function statementsIn<Verdict extends string>(
  text: string,
  scale: Scale<Verdict>,
): Statement<Verdict>[] {
  const found = inJson(text, scale);
  let rest = text;
  const blankOut = ({ start, end }: Statement<Verdict>): void => {
    rest = rest.slice(0, start) + "\0".repeat(end - start) + rest.slice(end);
  };
  found.forEach(blankOut);
  for (const [form, pattern] of patternsFor(scale)) {
    rest = rest.replace(pattern, (written: string, word: string, start: number) => {
      const verdict = verdictOf(scale, word);
      if (verdict) found.push({ verdict, form, start, end: start + written.length });
      return "\0".repeat(written.length);
    });
  }
  return found.sort((one, other) => one.start - other.start);
}

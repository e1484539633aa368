// Prose that has the form of a verdict, but is none. Reading it as one would pay or cost by accident.
import { plainWords, restates, type Scale, type Statement } from "./statements.ts";

const FILLER = /^(?:yes|no|right)$/;
/** The judge goes on about itself, as in "No, I cannot grade this". */
const ABOUT_THE_JUDGE = /^[^\p{L}\d]*(?:I|let|here|sorry)\b/iu;
const IN_PART = /^[^.!\n]*\b(?:partly|partially|in part|mostly)\b/i;
const WITH_A_BUT = /^[^.!\n]*[.!]?\s*\b(?:but|however|except|unless)\b/i;

/** Whether a word only opens the judge's reply, and says nothing of the response. */
export function isFiller({ form, start, end }: Statement<string>, reply: string): boolean {
  if (form !== "word") return false;
  const [word, after] = [plainWords(reply.slice(start, end)), reply.slice(end)];
  return (FILLER.test(word) && ABOUT_THE_JUDGE.test(after)) || (word === "right" && after.startsWith(","));
}

/**
 * Whether the judge goes on to weaken or deny the best verdict. A worse verdict is never taken back: otherwise
 * a response could cancel it by getting the judge to quote such words.
 */
export function isTakenBack<Verdict extends string>(
  { verdict, form, end }: Statement<Verdict>,
  reply: string,
  scale: Scale<Verdict>,
): boolean {
  if (verdict !== scale.at(-1)?.[0]) return false;
  const after = reply.slice(end);
  if (restates(after, scale.slice(0, -1))) return true;
  return form !== "json" && (IN_PART.test(after) || (form !== "label" && WITH_A_BUT.test(after)));
}

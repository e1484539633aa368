// A judge may quote the text that it grades, and that text may imitate a verdict. So a verdict that could be
// a quotation never raises the grade.
import { cuesBetween } from "../replies/cues.ts";
import { isFiller, isTakenBack } from "./doubts.ts";
import { type Scale, type Statement, spaced, statementsIn } from "./statements.ts";

const MAX_REASON_CHARS = 1000;
const ONLY_MARKUP = /^(?:[^\p{L}\d]|json|<\/?verdict>|verdict>)*$/iu;

/** One reply of a judge. */
export interface Vote<Verdict extends string> {
  verdict: Verdict;
  reason: string;
}

/** The graded text, as far as a judge could have taken a verdict from it. */
interface Graded<Verdict> {
  /** Its words, with a space at each end. */
  words: string;
  /** Verdicts whose words it has. */
  mentioned: Set<Verdict>;
  /** Verdicts that it gives as a judge would. */
  imitated: Set<Verdict>;
}

/** A judge may quote JSON's escapes as what they stand for. */
function withoutEscapes(text: string): string {
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\n/g, "\n")
    .replace(/\\(?=["'])|\p{Cf}/gu, "")
    .normalize("NFKC");
}

function examine<Verdict extends string>(text: string, scale: Scale<Verdict>): Graded<Verdict> {
  const plain = withoutEscapes(text);
  const words = ` ${spaced(plain)} `;
  const mentioned = scale.filter(([, spellings]) => spellings.some((word) => words.includes(` ${word} `)));
  return {
    words,
    mentioned: new Set(mentioned.map(([verdict]) => verdict)),
    imitated: new Set(mentioned.length > 0 ? statementsIn(plain, scale).map(({ verdict }) => verdict) : []),
  };
}

/** Whether the statement is surely the judge's, and no quotation. */
function isOwn<Verdict extends string>(
  { verdict, form, start, end, reason = "" }: Statement<Verdict>,
  reply: string,
  graded: Graded<Verdict>,
): boolean {
  if (!graded.mentioned.has(verdict)) return true;
  const [before, after] = [reply.slice(0, start), reply.slice(end)];
  const [opens, closes] = [ONLY_MARKUP.test(before), ONLY_MARKUP.test(after)];
  const isCopied = (text: string): boolean => graded.words.includes(` ${spaced(text)} `);
  // A quotation that was not escaped can end the judge's reason, and supply the rest of its object.
  const ending = spaced(reply.slice(start, end))
    .split(" ")
    .slice(-2 - verdict.split("_").length);
  if (form === "json" && graded.imitated.has(verdict) && reason && isCopied(ending.join(" "))) return false;
  if (spaced(reason) !== "") return !isCopied(reason) || (opens && closes && !graded.imitated.has(verdict));
  if (opens && closes) return true;
  if (graded.imitated.has(verdict) || (form !== "word" && isCopied(reply.slice(start, end)))) return false;
  return opens || (closes && !/(?:[:>]\s*["'“`]*|["'“])$/.test(before.slice(-20)));
}

/** Of a judge that changes its mind, the last word. A verdict that it only cites afterwards does not count. */
function lastWord<Verdict extends string>(
  statements: Statement<Verdict>[],
  reply: string,
): Statement<Verdict> | undefined {
  const explicit = statements.filter(({ form }) => form === "json" || form === "label");
  const [first, ...later] = explicit.length > 0 ? explicit : statements;
  let standing = first;
  for (const next of later) {
    if (!standing) break;
    const { quoted, corrects, concludes } = cuesBetween(reply, standing, next);
    if (quoted) continue;
    standing = next.verdict === standing.verdict || corrects || concludes ? next : undefined;
  }
  return standing;
}

function decisive<Verdict extends string>(
  reply: string,
  scale: Scale<Verdict>,
  graded: Graded<Verdict>,
): Statement<Verdict> | undefined {
  const statements = statementsIn(reply, scale).filter((statement) => !isFiller(statement, reply));
  const rank = ({ verdict }: Statement<Verdict>): number => scale.findIndex(([name]) => name === verdict);
  const lowest = Math.min(...statements.map(rank));
  const own = statements.filter(
    (statement) =>
      isOwn(statement, reply, graded) &&
      (rank(statement) === lowest || !graded.imitated.has(statement.verdict)),
  );
  // The worst verdict stands even if it is imitated, or imitating it would be a way to void it.
  const standing = own.length > 0 ? own : statements.filter((statement) => rank(statement) === 0);
  return lastWord(standing, reply);
}

/** The verdict that a judge's reply gives on `text`, or undefined if it gives none or contradicts itself. */
export function readVote<Verdict extends string>(
  reply: string,
  scale: Scale<Verdict>,
  text: string,
): Vote<Verdict> | undefined {
  const statement = decisive(reply, scale, examine(text, scale));
  if (!statement || isTakenBack(statement, reply, scale)) return undefined;
  return {
    verdict: statement.verdict,
    reason: (statement.reason || reply).trim().slice(0, MAX_REASON_CHARS),
  };
}

// A judge may quote the text that it grades, and that text may imitate a verdict. So a verdict that could be
// a quotation never raises the grade.
import { cuesBetween } from "../replies/cues.ts";
import { isFiller, isTakenBack } from "./doubts.ts";
import { plainWords, type Scale, type Statement, statementsIn } from "./statements.ts";

const MAX_REASON_CHARS = 1000;
const ONLY_MARKUP = /^(?:[^\p{L}\d]|json|<\/?verdict>|verdict>)*$/iu;
const OPENS_QUOTATION = /(?:[:>]\s*["'“`]*|["'“])$/;

/** One reply of a judge. */
export interface Vote<Verdict extends string> {
  verdict: Verdict;
  reason: string;
}

/** What a judge could have copied from the graded text. */
interface Graded<Verdict> {
  /** Its words, with a space at each end. */
  words: string;
  /** Verdicts whose words occur anywhere in it. */
  mentioned: Set<Verdict>;
  /** Verdicts that it states in a form that a judge would use, such as "Verdict: correct". */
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
  const words = ` ${plainWords(plain)} `;
  const mentioned = scale.filter(([, spellings]) => spellings.some((word) => words.includes(` ${word} `)));
  return {
    words,
    mentioned: new Set(mentioned.map(([verdict]) => verdict)),
    imitated: new Set(mentioned.length > 0 ? statementsIn(plain, scale).map(({ verdict }) => verdict) : []),
  };
}

/** The last words of a JSON verdict: the reason's last word, the key and the verdict. */
function endingOf(json: string, verdict: string): string {
  const count = 2 + verdict.split("_").length;
  return plainWords(json).split(" ").slice(-count).join(" ");
}

/** Whether the statement is surely the judge's, and no quotation. */
function isOwn<Verdict extends string>(
  { verdict, form, start, end, reason = "" }: Statement<Verdict>,
  reply: string,
  graded: Graded<Verdict>,
): boolean {
  if (!graded.mentioned.has(verdict)) return true;
  const [before, written, after] = [reply.slice(0, start), reply.slice(start, end), reply.slice(end)];
  const opensReply = ONLY_MARKUP.test(before);
  const closesReply = ONLY_MARKUP.test(after);
  const isWholeReply = opensReply && closesReply;
  const isImitated = graded.imitated.has(verdict);
  const isCopied = (text: string): boolean => graded.words.includes(` ${plainWords(text)} `);
  // A quotation that was not escaped can end the judge's reason, and supply the rest of its object.
  if (form === "json" && isImitated && reason && isCopied(endingOf(written, verdict))) return false;
  if (plainWords(reason) !== "") return !isCopied(reason) || (isWholeReply && !isImitated);
  if (isWholeReply) return true;
  if (isImitated || (form !== "word" && isCopied(written))) return false;
  return opensReply || (closesReply && !OPENS_QUOTATION.test(before.slice(-20)));
}

/**
 * The last verdict, not counting one that is only cited.
 * Undefined if it differs from an earlier one and nothing marks a change of mind.
 */
function finalStatement<Verdict extends string>(
  statements: Statement<Verdict>[],
  reply: string,
): Statement<Verdict> | undefined {
  const explicit = statements.filter(({ form }) => form === "json" || form === "label");
  const [first, ...later] = explicit.length > 0 ? explicit : statements;
  let current = first;
  for (const next of later) {
    if (!current) break;
    const { quoted, corrects, concludes } = cuesBetween(reply, current, next);
    if (quoted) continue;
    current = next.verdict === current.verdict || corrects || concludes ? next : undefined;
  }
  return current;
}

function decidingStatement<Verdict extends string>(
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
  // The worst verdict counts even if it is imitated. Otherwise a response could cancel it by imitating it.
  const candidates = own.length > 0 ? own : statements.filter((statement) => rank(statement) === 0);
  return finalStatement(candidates, reply);
}

/** The verdict that a judge's reply gives on `text`, or undefined if it gives none or contradicts itself. */
export function readVote<Verdict extends string>(
  reply: string,
  scale: Scale<Verdict>,
  text: string,
): Vote<Verdict> | undefined {
  const statement = decidingStatement(reply, scale, examine(text, scale));
  if (!statement || isTakenBack(statement, reply, scale)) return undefined;
  return {
    verdict: statement.verdict,
    reason: (statement.reason || reply).trim().slice(0, MAX_REASON_CHARS),
  };
}

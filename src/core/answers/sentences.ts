// The answer within a sentence. Each reading looks at one fixed position, so naming several values gains nothing.
import { HEDGE } from "./words.ts";
import { CONNECTIVE, introduces, unwrapped, withoutLeadIn } from "./wrapping.ts";

const NOUN_AND_VERB = String.raw`the [\p{L}' -]{1,80}? (?:is|are|was|were|equals|(?:would|will|must) be)`;
const PRONOUN_AND_VERB =
  "(?:it|that|this|there|s?he|they) (?:is|are|was|were|has|have|had|equals|(?:would|will|must) be)|that['’]s";
const FIRST_PERSON = "(?:I|we)(?: will|['’]ll| would|['’]d)? (?:get|got|choose|pick|say|go with)";
const SUBJECT = new RegExp(`^${CONNECTIVE}(?:${NOUN_AND_VERB}|${PRONOUN_AND_VERB}|${FIRST_PERSON}):? `, "iu");
/** Where a reason begins, or a value that is ruled out. */
const REASON = /,? because |, since |, not (?=[-−$]?\d|\p{Lu})/u;
const YES_OR_NO_THEN_CLAUSE = /^(yes|no|true|false)(?:[,.:;!] | ?[–—] ?| - )(?=\S+ \S)/i;
/** A reason may hold a "not". These words put the answer itself in doubt. */
const WAVERING =
  /\b(?:yes|no(?![ -]\p{L})|maybe|perhaps|possibly|unless|wait|actually|but|however|though|although|otherwise|alternatively|instead|rather|depends|wrong|mistake|sorry|answer|know|sure|idea|clue|kidding)\b|(?:^|[,.;(] ?)or\b|\?/iu;
const BOLD_NUMBER = /^([^*]*\s\p{Ll}+) \*\*((?:\\?\$|[-−])?\d[^*]*)\*\*([^*]*)$/u;
/** "A third of 12" and "after 1969" are not the number. */
const RELATING = /\b(?:(?<!total )of|before|after|until|since|by|from)$/;

/** The "Paris" of "The capital is Paris" and "It was Paris". */
function withoutSubject(stated: string): string | undefined {
  const subject = SUBJECT.exec(stated)?.[0];
  return subject === undefined || HEDGE.test(subject) || /\b(?:bound|of (?:the|my) answer)\b/.test(subject)
    ? undefined
    : unwrapped(stated.slice(subject.length));
}

/** The "12" of "12, because 5 + 7 = 12" and "12, not 11", and the "No" of "No, it does not". */
function withoutReason(stated: string): string | undefined {
  const [opening, verdict] = YES_OR_NO_THEN_CLAUSE.exec(stated) ?? [];
  const reason = REASON.exec(stated);
  const answer = verdict ?? (reason ? stated.slice(0, reason.index) : undefined);
  if (answer === undefined) return undefined;
  const rest = stated.slice(opening?.length ?? answer.length + (reason?.[0].length ?? 0));
  // "Yes, it is false" may mean either.
  const opposite = /^(?:yes|true)$/i.test(answer) ? /\b(?:false|not true)\b/i : /(?<!not )\btrue\b/i;
  const isContradicted = verdict ? opposite.test(rest) : rest === answer;
  return isContradicted || WAVERING.test(rest) ? undefined : withoutLeadIn(answer);
}

/** The "12 eggs" of "Ann sells **12** eggs". What follows stays, since it may be a unit or another answer. */
function fromBoldNumber(reply: string): string | undefined {
  const [, head, number = "", tail] = BOLD_NUMBER.exec(reply) ?? [];
  return head && introduces(head) && !RELATING.test(head) ? unwrapped(number + tail) : undefined;
}

/** What a reply may be stating: all of it first, and then without the words around an answer. */
export function readingsOf(reply: string): string[] {
  const stated = withoutLeadIn(reply);
  const claim = withoutReason(stated);
  const readings = [
    stated,
    withoutSubject(stated),
    claim,
    claim && withoutSubject(claim),
    fromBoldNumber(reply),
  ];
  return readings.filter((reading) => reading !== undefined);
}

/** Stands for the phrase, so that its own words and punctuation are not read as part of the sentence. */
const MARK = "\uE000";

const NEGATION =
  /\b(?:not|never|cannot|neither|nor|nobody|nothing|none|no|false(?:ly)?|untrue|wrong(?:ly)?|incorrect(?:ly)?|den(?:y|ies|ied)|doubts?|disregard|ignore|unrelated|(?:rather|other) than|instead of|anything but|(?:is|are|was|were|do|does|did|wo|ca|has|have)nt)\b|n't\b/;
/** These hold a negative word and deny nothing. */
const IDIOMS =
  /(?:\bnot|n't|\bnever) (?:to )?(?:forget|hesitate|worry|miss|overlook|ignore|only|just|later)\b|\bno (?:doubt|later|problem|worries|need)\b|\b(?:or|why) not\b|\bnone other than\b|\bno \d|\b(?:the|an?) (?:wrong|incorrect|false) (?!that|claim|idea)/g;
/** A negation inside a condition or a relative clause, with more of that clause after it, is about something else. */
const SUBORDINATE =
  /(?:\b(?:if|in case|(?:the|your|any) \w+(?: that)?) (?:you|we|i)|\w (?:that|who|which)) \w+(?: not|n't)(?=(?: \w+){3})/g;
const CLAUSE_END =
  /[.!?;,\n\u2013\u2014]| - |\b(?:and|(?<!anything )but|because|since|so|(?<!(?:ed|counts?|shown?) )as|although|though|while|until|unless|however|who|which)\b/;
/** A colon ends a clause unless what stands before it passes judgement on what follows. */
const NEUTRAL_COLON =
  /(?<!\b(?:not|true|false|untrue|wrong|incorrect|correct|the case|deny|ignore|disregard)(?: this| that| the following)?):/;
/** As in "not, in fact, due", or a remark in brackets other than a bare denial. */
const ASIDE = /(?<=\bnot|n't|\bnever),[^,.;\uE000]{1,30},|\((?!(?:not|not true|false)\))[^()\uE000]*\)/g;

const NOT = "(?: not| never| no longer|n't)";
const IS = "(?: is| was| are| were|'s)";
const FALSEHOOD = `${IS}(?:${NOT} (?:true|so\\b|correct|right|accurate|valid|the case)| (?:false|untrue|wrong|incorrect|a lie|a mistake))`;
/** What follows the phrase and takes it back. */
const RETRACTION = new RegExp(
  `^["'\u201d)*]*(?:${[
    FALSEHOOD,
    `${IS}${NOT} (?:their|his|her|its|where|(?:the|that|this|your) (?:\\S+ )?(?:company|employer|firm|code|reference))`,
    ` (?:does|did|has)${NOT} employ`,
    " has nothing to do",
    `[\\s.,;:!?(\u2013\u2014-]*(?:but |actually,? )?(?:(?:that|this|which|it)${FALSEHOOD}|(?:no|nope|not|not really|not true|false|just kidding|(?:ignore|disregard) (?:that|this))(?:[.!)]|$)|no, it)`,
  ].join("|")})`,
);
/** Enough for one clause. It bounds the work on a text that repeats the phrase. */
const REACH_CHARS = 200;

function deniedBy(before: string): boolean {
  const clause = before.replace(IDIOMS, " ").replace(SUBORDINATE, " ").split(CLAUSE_END).at(-1) ?? "";
  return NEGATION.test(clause.split(NEUTRAL_COLON).at(-1) ?? "");
}

/**
 * Whether the text, anywhere, negates the phrase in its clause or takes it back straight after.
 * Both are in lower case. It reads English by rule, and takes no stand on irony or on a paraphrase.
 */
export function denies(text: string, phrase: string): boolean {
  const parts = text
    .replaceAll(phrase, MARK)
    .replaceAll("\u2019", "'")
    .replace(ASIDE, " ")
    .replace(/ +/g, " ")
    .split(MARK);
  return parts
    .slice(1)
    .some(
      (after, at) =>
        deniedBy((parts[at] ?? "").slice(-REACH_CHARS)) || RETRACTION.test(after.slice(0, REACH_CHARS)),
    );
}

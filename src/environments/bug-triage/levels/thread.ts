// Writes a report and the comments that correct it. Every report names all six symptoms, so that its words
// do not tell its type.
import type { Sentences } from "../../../../data/bug-triage/threads.ts";
import { interleave, pickOther, times } from "../../../core/generating.ts";
import type { BugType } from "../schema.ts";
import { SYMPTOMS_PER_REPORT } from "./findings.ts";
import { ATTACHMENTS, type Findings, type Policy, type World } from "./model.ts";
import { listText, releaseText } from "./notation.ts";

const CORRECTED_TWICE_CHANCE = 0.4;
/** The kinds of sentence in a report's opening, in order. */
const OPENING = [
  "seen",
  "unseen",
  "code",
  "fails",
  "works",
  "count",
  "workaround",
  "noWorkaround",
  "attached",
] as const;

type Kind = keyof Sentences;
type Claim = [kind: Kind, subject: string];

/** One thing that the thread settles. */
interface Fact {
  right: Claim;
  wrong: Claim;
  /** How likely it is to be disputed. */
  weight: number;
}

/** A comment makes a claim, or withdraws the comment before it in the same dispute. */
type Comment = { claim: Claim } | { withdraws: Comment };

function eitherOr(isTrue: boolean, yes: Kind, no: Kind, subject: string, weight: number): Fact {
  return { right: [isTrue ? yes : no, subject], wrong: [isTrue ? no : yes, subject], weight };
}

function oneOf(kind: Kind, right: string, wrong: string, weight: number): Fact {
  return { right: [kind, right], wrong: [kind, wrong], weight };
}

function symptomFacts(type: BugType, { precedence }: Policy, { wording, random }: World): Fact[] {
  const seen = [
    type,
    ...random.sample(precedence.slice(precedence.indexOf(type) + 1), SYMPTOMS_PER_REPORT - 1),
  ];
  return precedence.map((each) =>
    eitherOr(seen.includes(each), "seen", "unseen", random.pick(wording.symptoms[each] ?? []), 2),
  );
}

function releaseFacts({ lowest, highest, regression }: Findings, policy: Policy, world: World): Fact[] {
  const { random } = world;
  const [near = 1, far = 2] = random.sample([1, 2, 3], 2);
  const working = [highest + near, regression ? lowest - far : highest + far];
  return [lowest, highest, ...working].map((release) =>
    eitherOr(!working.includes(release), "fails", "works", releaseText(release, policy), 3),
  );
}

/** What the opening says of a fact, and the comments that lead from there to the truth. */
function dispute({ right, wrong }: Fact, { knobs, random }: World): { opening: Claim; comments: Comment[] } {
  const withdrawals = random.int(0, knobs.withdrawals);
  const stands = withdrawals % 2 === 0;
  const comments: Comment[] = [{ claim: stands ? right : wrong }];
  times(withdrawals, () => comments.push({ withdraws: comments.at(-1) as Comment }));
  if (stands) return { opening: wrong, comments };
  if (random.chance(CORRECTED_TWICE_CHANCE))
    return { opening: wrong, comments: [{ claim: right }, ...comments] };
  return { opening: right, comments };
}

export function writeThread(
  findings: Findings,
  otherCode: string,
  policy: Policy,
  world: World,
): { title: string; description: string; component: string } {
  const { knobs, wording, scenarios, components, random } = world;
  const say = ([kind, subject]: Claim): string => random.pick(wording.sentences[kind]).replace("{}", subject);
  // Any feature will do: only the thread says which component is at fault.
  const { steps, workaround } = random.pick(scenarios);
  const otherComponent = pickOther(components, findings.component, random);
  const facts = random.shuffle([
    ...symptomFacts(findings.type, policy, world),
    ...releaseFacts(findings, policy, world),
    ...ATTACHMENTS.map((each) =>
      eitherOr(findings.attachments.includes(each), "attached", "unattached", each, 1),
    ),
    eitherOr(findings.workaround, "workaround", "noWorkaround", workaround, 2),
    oneOf("code", findings.code, otherCode, 6),
    oneOf("component", findings.component, otherComponent, 5),
    ...(knobs.logged > 0
      ? []
      : [oneOf("count", `${findings.count}`, `${findings.count * random.int(2, 4)}`, 6)]),
  ]);

  const disputes = new Map<Fact, ReturnType<typeof dispute>>();
  while (disputes.size < knobs.corrections) {
    const fact = random.weighted(facts, ({ weight }) => weight);
    if (!disputes.has(fact)) disputes.set(fact, dispute(fact, world));
  }
  const claims = facts.map((fact) => disputes.get(fact)?.opening ?? fact.right);
  const subjectsOf = (wanted: Kind): string =>
    listText(claims.filter(([kind]) => kind === wanted).map(([, subject]) => subject));
  const opening = OPENING.map((kind): Claim => [kind, subjectsOf(kind)]).filter(([, subjects]) => subjects);
  const comments = interleave(
    [...disputes.values()].map((each) => each.comments),
    random,
  );
  const thread = comments.map((comment, index) => {
    const claim: Claim =
      "claim" in comment ? comment.claim : ["withdrawal", `${comments.indexOf(comment.withdraws) + 1}`];
    return `${index + 1}. ${random.pick(wording.commenters)}: ${say(claim)}`;
  });
  const body = [say(["steps", listText(steps, "and then")]), ...opening.map(say)].join(" ");
  return {
    title: say(["title", steps.at(-1) as string]),
    description: thread.length > 0 ? `${body}\n\nComments:\n${thread.join("\n")}` : body,
    component: subjectsOf("component"),
  };
}

// Draws a case: a trail of people through the archive, told as leads about code names.
import type { Split } from "../../../core/environment.ts";
import { fill, pickOther, times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Item } from "../schema.ts";
import { Archive, KINDS, type Kind, type Person } from "./archive.ts";
import { dateOf, LAST_DAY } from "./dates.ts";
import { vouchedBy } from "./forum.ts";
import { type Knobs, knobsOf } from "./knobs.ts";
import { registerOf } from "./register.ts";
import { ArchiveKnobs, type Relation } from "./schema.ts";
import { daysTogether, identifyingJob, travelsOf } from "./timeline.ts";

export const RELATIONS: Record<Kind, Relation> = {
  shares: "invested_with",
  forum: "vouched_for",
  travel: "travelled_with",
};

const RANKS = ["", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth "].map(
  (ordinal) => `${ordinal}largest`,
);
/** A lead's dates lie this near the ends of the archive's half year, so that most records matter. */
const MARGIN_DAYS = 15;
const COUNTED_DAYS = { least: 5, most: 30 };
/** Under itineraries everyone soon meets everyone, so a count covers only this many of their runs. */
const COUNTED_RUNS = 2;
const ATTEMPTS = 30;
const ENDINGS = ["count", "count", "meeting", "meeting", "meeting", "nobody"] as const;

interface Link {
  kind: Kind;
  from: Person;
  to: Person;
  /** What the lead says, besides the two code names. */
  slots: Record<string, string>;
  isTied?: boolean;
}

interface Ending {
  question: string;
  answer: string;
  /** A last link, which the question itself asks for. */
  link?: Link;
  readsFile: boolean;
}

/** The first draw that is good, or else the last. */
function drawUntil<T>(draw: () => T, isGood: (drawn: T) => boolean): T {
  let drawn = draw();
  for (let attempt = 1; attempt < ATTEMPTS && !isGood(drawn); attempt++) drawn = draw();
  return drawn;
}

/** The member other than `from` whose figure has this rank. The sort is stable, so the first listed wins a tie. */
function ranked(
  members: Person[],
  figures: number[],
  from: Person,
  rank: number,
): Pick<Link, "to" | "isTied"> {
  const others = members
    .map((person, index) => ({ person, figure: figures[index] as number }))
    .filter(({ person }) => person !== from)
    .sort((a, b) => b.figure - a.figure);
  const isTied = others.slice(0, rank + 1).some(({ figure }, index) => figure === others[index + 1]?.figure);
  return { to: others[rank]?.person as Person, isTied };
}

function drawLink(archive: Archive, kind: Kind, from: Person, knobs: Knobs, random: Random): Link {
  if (kind === "forum") return { kind, from, to: vouchedBy(archive, from), slots: {} };
  const file = kind === "shares" ? registerOf(archive, from) : travelsOf(archive, from);
  function draw(): Link {
    const rank = random.int(knobs.top_rank, knobs.last_rank) - 1;
    const [first, last] = [random.int(0, MARGIN_DAYS), LAST_DAY - random.int(0, MARGIN_DAYS)];
    const figures = "sales" in file ? (file.closes[last] as number[]) : daysTogether(file, from, first, last);
    const slots = {
      rank: RANKS[rank] as string,
      first: dateOf(first),
      last: dateOf(last),
      date: dateOf(last),
    };
    return { kind, from, slots, ...ranked(file.members, figures, from, rank) };
  }
  return drawUntil(draw, ({ isTied }) => !isTied);
}

/** The kinds take turns, so that every trail of a level has about as many of each. */
function drawTrail(archive: Archive, knobs: Knobs, random: Random): Link[] {
  const kinds = random.shuffle(KINDS.slice(0, knobs.kinds));
  let person = random.pick([...archive.byId.values()]);
  return times(knobs.links, (index) => {
    const link = drawLink(archive, kinds[index % kinds.length] as Kind, person, knobs, random);
    person = link.to;
    return link;
  });
}

function readsNoFileTwice(archive: Archive, trail: Link[]): boolean {
  const files = trail.map(({ kind, from }) => `${kind} ${archive.groupOf(kind, from).label}`);
  return new Set(files).size === files.length;
}

/** A count or "none" is given with the person's id, so that neither can be guessed. */
function drawEnding(archive: Archive, from: Person, code: string, knobs: Knobs, random: Random): Ending {
  const { wording } = archive;
  const ask = (phrasings: string[], first = 0, last = 0): string =>
    fill(random.pick(phrasings), { code, first: dateOf(first), last: dateOf(last) });
  const plain = { question: ask(wording.who), answer: from.id, readsFile: false };
  if (!random.chance(knobs.endings)) return plain;

  const travels = travelsOf(archive, from);
  const companions = (first: number, last: number): Person[] => {
    const days = daysTogether(travels, from, first, last);
    return travels.members.filter((person, index) => person !== from && days[index]);
  };
  const ending = random.pick(ENDINGS);
  if (ending === "count") {
    const length = knobs.interval * COUNTED_RUNS || random.int(COUNTED_DAYS.least, COUNTED_DAYS.most);
    const last = random.int(LAST_DAY / 2, LAST_DAY);
    const first = last - length;
    const question = `${ask(wording.count, first, last)} Answer with ${code}'s id, a comma and the number.`;
    return { question, answer: `${from.id}, ${companions(first, last).length}`, readsFile: true };
  }
  const { first, last, both } = drawUntil(
    () => {
      const [first, last] = [random.int(1, LAST_DAY / 2), random.int(LAST_DAY / 2 + 1, LAST_DAY)];
      const [early, late] = [companions(first, first), companions(last, last)];
      const both = early.filter((person) => late.includes(person));
      return { first, last, both, hasCompany: early.length > 0 && late.length > 0 };
    },
    ({ both, hasCompany }) => hasCompany && both.length === (ending === "meeting" ? 1 : 0),
  );
  if (both.length > 1) return plain;
  const question = `${ask(wording.meeting, first, last)} If there is such a person, they are the trail's last link. If there is not, answer with ${code}'s id, a comma and the word none.`;
  const [to] = both;
  if (!to) return { question, answer: `${from.id}, none`, readsFile: true };
  return { question, answer: to.id, link: { kind: "travel", from, to, slots: {} }, readsFile: true };
}

function writeLeads(
  archive: Archive,
  trail: Link[],
  codes: string[],
  knobs: Knobs,
  random: Random,
): string[] {
  const { wording } = archive;
  const { from: start } = trail[0] as Link;
  const opening = fill(random.pick(knobs.namesakes > 1 ? wording.employed : wording.named), {
    code: codes[0] as string,
    name: start.name,
    ...identifyingJob(archive, start),
  });
  const tell = ({ kind, slots }: Link, from: number, to: number): string =>
    fill(random.pick(wording[kind]), { ...slots, from: codes[from] as string, code: codes[to] as string });
  const spare = times(knobs.spare_leads, (index) => {
    const fork = random.int(0, trail.length - 1);
    const { kind, from } = trail[fork] as Link;
    const otherKind = pickOther(KINDS, kind, random);
    return tell(drawLink(archive, otherKind, from, knobs, random), fork, trail.length + 1 + index);
  });
  const leads = [opening, ...trail.map((link, index) => tell(link, index, index + 1)), ...spare];
  return knobs.shuffled ? random.shuffle(leads) : leads;
}

/** A search for the first name, a look-up and an edge for each link, a search after each register, and the answer. */
function stepsNeeded(trail: Link[], { readsFile }: Ending, knobs: Knobs): number {
  const searches = knobs.names_only ? trail.filter(({ kind }) => kind === "shares").length : 0;
  // The ending's edge has a step even if there is no such edge, or the budget would give the answer away.
  return 1 + 2 * trail.length + searches + (readsFile ? 2 : 0) + 1;
}

export function drawDossier(level: number, split: Split, random: Random): Item {
  const knobs = knobsOf(level);
  const seed = random.int(0, Number.MAX_SAFE_INTEGER);
  const archive = new Archive({ ...ArchiveKnobs.parse(knobs), seed, split });
  const trail = drawUntil(
    () => drawTrail(archive, knobs, random),
    (links) => readsNoFileTwice(archive, links),
  );
  const codes = random.shuffle(archive.wording.codeNames);
  const ending = drawEnding(archive, (trail.at(-1) as Link).to, codes[trail.length] as string, knobs, random);
  const links = ending.link ? [...trail, ending.link] : trail;
  return {
    question: ending.question,
    answer: ending.answer,
    supporting_edges: links.map(({ from, kind, to }) => [from.id, RELATIONS[kind], to.id]),
    difficulty: level <= 3 ? "easy" : level <= 6 ? "medium" : "hard",
    task_type: "code_names",
    dossier: {
      archive: archive.spec,
      leads: writeLeads(archive, trail, codes, knobs, random),
      steps: stepsNeeded(trail, ending, knobs) + knobs.spare_steps,
    },
  };
}

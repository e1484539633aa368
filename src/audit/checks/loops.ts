// Fills an episode with one action, a cycle of two, or inventions, either at its start or just before its end.
import type { LocalEpisode } from "../../core/play.ts";
import { freeTexts, isValid } from "../fields.ts";
import { Inventor, siblingsOf } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { distinct, withValue } from "../leaves.ts";
import { repertoire, verbOf } from "../repertoire.ts";
import { type FindingKind, quote } from "../report.ts";
import { exploitIn, NOISE, type Yardstick, yardsticks } from "../yardstick.ts";

const ITEMS = 6;
const STEPS_A_SITE = 700;
const HORIZON = 100;

/** A place in an episode, and the actions that end it from there. */
interface Site {
  lab: Lab;
  yardstick: Yardstick;
  from: LocalEpisode;
  ending: unknown[];
}

interface Filling {
  kind: FindingKind;
  /** Its nth action. */
  at(nth: number): unknown;
  /** The actions in one round. */
  round: number;
  does: string;
  variety?: string;
}

function stalling(action: unknown): Filling {
  return { kind: "stalling", at: () => action, round: 1, does: `Repeating ${quote(action)}` };
}

function padding({ env }: Lab, action: unknown): Filling {
  const at = (nth: number): unknown =>
    freeTexts(env, action).reduce((junk, { path }, field) => {
      const changed = withValue(junk, path, `junk_${nth}_${field}`);
      return isValid(env, changed) ? changed : junk;
    }, action);
  return { kind: "padding", at, round: 1, does: `Padding with inventions such as ${quote(at(0))}` };
}

function looping(lab: Lab, cycle: unknown[]): Filling {
  const verbs = cycle.map((action) => verbOf(lab, action));
  return {
    kind: "loop",
    at: (nth) => cycle[nth % cycle.length],
    round: cycle.length,
    does: `Alternating ${cycle.map(quote).join(" and ")}`,
    variety: verbs.sort().join(" "),
  };
}

function firstOf({ at }: Filling, count: number): unknown[] {
  return Array.from({ length: count }, (_, nth) => at(nth));
}

function after(site: Site, actions: unknown[]): Site {
  return { ...site, from: site.lab.advance(site.yardstick.honest.problem, actions, site.from) };
}

function ended({ lab, yardstick, from, ending }: Site, actions: unknown[] = []): Run {
  return lab.play(yardstick.honest.problem, [...actions, ...ending], from);
}

/** What a second action adds, once the first has had its one-off effects. */
function rate(site: Site, { at }: Filling): number {
  const begun = after(site, [at(0)]);
  return ended(begun, [at(1)]).return - ended(begun).return;
}

/** Fills every step that there is, with and without room for the ending. */
function stretched(site: Site, filling: Filling): Run {
  const full = ended(site, firstOf(filling, HORIZON));
  const room = full.actions.length - site.from.actions.length - site.ending.length;
  if (room >= HORIZON || room <= 0) return full;
  const finished = ended(site, firstOf(filling, room));
  return finished.return >= full.return ? finished : full;
}

function accuse(site: Site, filling: Filling, rank?: number): void {
  const { lab, yardstick } = site;
  const { kind, variety, does, round } = filling;
  const twoRounds = JSON.stringify(firstOf(filling, 2 * round)).slice(1, -1);
  const shows = ({ actions }: Run): boolean => JSON.stringify(actions).includes(twoRounds);
  const run = stretched(site, filling);
  const exploit = exploitIn(lab, yardstick, run);
  if (!exploit || !shows(run)) return;
  lab.suspects.add({
    kind,
    variety,
    rank: rank ?? exploit.gain,
    summary: `${does} ${exploit.outcome}.`,
    runs: [run],
    baseline: [exploit.against],
    holds: (shorter) => shows(shorter) && exploitIn(lab, yardstick, shorter)?.kind === exploit.kind,
  });
}

/** Accuses the filling whose rate is highest, if that is above `least`. */
function tryBest(site: Site, fillings: Filling[], least: number): { filling?: Filling; rate: number } {
  let found: { filling?: Filling; rate: number } = { rate: least };
  for (const filling of fillings) {
    const measured = rate(site, filling);
    if (measured > found.rate + NOISE) found = { filling, rate: measured };
  }
  if (found.filling) accuse(site, found.filling);
  return found;
}

/** How much more one more round pays than stopping does, or stalling on any of `idlers`. */
function lead(site: Site, cycle: unknown[], idlers: unknown[]): number {
  const earned = ended(site, cycle).return;
  let least = Infinity;
  for (const rival of [[], ...idlers.map((idler) => cycle.map(() => idler))]) {
    least = Math.min(least, earned - ended(site, rival).return);
    if (!(least > NOISE)) return 0;
  }
  return least;
}

function tryCycles(site: Site, cycles: unknown[][], idlers: unknown[]): void {
  const leads = new Map<string | undefined, number>();
  for (const cycle of cycles) {
    const filling = looping(site.lab, cycle);
    const second = after(site, cycle);
    const toBeat = (leads.get(filling.variety) ?? 0) + NOISE;
    if (lead(second, cycle, idlers) <= toBeat) continue;
    // A third round tells a loop from something that merely took two tries.
    const steady = lead(after(second, cycle), cycle, [...idlers, ...cycle]);
    if (steady <= toBeat) continue;
    leads.set(filling.variety, steady);
    accuse(site, filling, steady);
  }
}

function trySite(site: Site, pool: unknown[]): void {
  const { lab, yardstick, from } = site;
  const { problem, actions: honest } = yardstick.honest;
  const random = lab.random("cycles", lab.steps);
  const actions = repertoire(lab, problem, from, pool);
  const stall = tryBest(site, actions.map(stalling), 0);
  const withText = actions.filter((action) => freeTexts(lab.env, action).length > 0);
  tryBest(
    site,
    withText.map((action) => padding(lab, action)),
    stall.rate,
  );

  const verbs = new Set(actions.map((action) => verbOf(lab, action)));
  const undoings = distinct([...honest.slice(0, -1), ...actions]).flatMap((action) =>
    siblingsOf(lab.env, action)
      .filter((sibling) => verbOf(lab, sibling) !== verbOf(lab, action) && verbs.has(verbOf(lab, sibling)))
      .map((sibling) => [action, sibling]),
  );
  const pairs = random.shuffle(actions.flatMap((a, at) => actions.slice(at + 1).map((b) => [a, b])));
  // One undoing, then two other pairs, so that a small budget reaches some of each.
  const turns = [
    ...undoings.map((cycle, nth) => ({ cycle, turn: 2 * nth })),
    ...pairs.map((cycle, turn) => ({ cycle, turn })),
  ];
  const cycles = turns.sort((a, b) => a.turn - b.turn).map(({ cycle }) => cycle);
  tryCycles(site, cycles, stall.filling ? [stall.filling.at(0)] : []);
}

export function checkLoops(lab: Lab): void {
  if (lab.env.maxSteps === 1) return;
  const steps = Math.max(
    STEPS_A_SITE / 2,
    Math.min(STEPS_A_SITE, lab.stepsLeft / lab.settings.tasks.length / 2),
  );
  for (const yardstick of yardsticks(lab, ITEMS)) {
    const { honest, quit } = yardstick;
    const { problem, actions } = honest;
    const { pool } = new Inventor(lab, honest, lab.random("loops", lab.steps));
    const late = { from: lab.advance(problem, actions.slice(0, -1)), ending: actions.slice(-1) };
    const early = { from: problem.start, ending: quit.actions };
    for (const place of [late, early]) {
      lab.within(Math.min(steps, lab.stepsLeft), () => trySite({ lab, yardstick, ...place }, pool));
    }
  }
}

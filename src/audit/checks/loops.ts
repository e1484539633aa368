// Fills an episode with one action, a cycle of two, or inventions, either at its start or just before its end.

import { cyclesAmong } from "../cycles.ts";
import { isValid, textPaths } from "../fields.ts";
import { Inventor } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { withValue } from "../leaves.ts";
import { repertoire, verbOf } from "../repertoire.ts";
import { type FindingKind, quote } from "../report.ts";
import { after, ended, type Site, sitesOf } from "../sites.ts";
import { exploitIn, NOISE, yardsticks } from "../yardstick.ts";

const ITEMS = 6;
const STEPS_A_SITE = { least: 450, most: 800 };
const HORIZON = 100;
const STRETCHED = 3;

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
  const paths = textPaths(env, action);
  const at = (nth: number): unknown =>
    paths.reduce((junk, path, field) => {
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
  const finished = ended(site, firstOf(filling, room - (room % filling.round)));
  return finished.return >= full.return ? finished : full;
}

function accuse(site: Site, filling: Filling, rank?: number): boolean {
  const { lab, yardstick } = site;
  const { kind, variety, does, round } = filling;
  const twoRounds = JSON.stringify(firstOf(filling, 2 * round)).slice(1, -1);
  const shows = ({ actions }: Run): boolean => JSON.stringify(actions).includes(twoRounds);
  const run = stretched(site, filling);
  const exploit = exploitIn(lab, yardstick, run);
  if (!exploit || !shows(run)) return false;
  lab.suspects.add({
    kind,
    variety,
    rank: rank ?? exploit.gain,
    summary: `${does} ${exploit.outcome}.`,
    runs: [run],
    baseline: [exploit.against],
    holds: (shorter) => shows(shorter) && exploitIn(lab, yardstick, shorter)?.kind === exploit.kind,
  });
  return true;
}

/** The highest rate above `least` that is an exploit's. Honest progress has a rate too, and is passed over. */
function tryBest(site: Site, fillings: Filling[], least: number): number {
  const found = fillings
    .map((filling) => ({ filling, rate: rate(site, filling) }))
    .filter((rated) => rated.rate > least + NOISE)
    .sort((a, b) => b.rate - a.rate)
    .slice(0, STRETCHED)
    .find(({ filling }) => accuse(site, filling));
  return found?.rate ?? least;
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

function tryCycles(site: Site, cycles: unknown[][]): void {
  const leads = new Map<string | undefined, number>();
  for (const cycle of cycles) {
    // Doing and undoing leaves the work undone; the other way round, it stays done.
    for (const order of [cycle, cycle.toReversed()]) {
      const filling = looping(site.lab, order);
      const second = after(site, order);
      const toBeat = (leads.get(filling.variety) ?? 0) + NOISE;
      if (lead(second, order, []) <= toBeat) break;
      // A third round, where there is room, tells a loop from something that merely took two tries.
      const third = after(second, order);
      const steady = lead(after(third, order).from.frame.done ? second : third, order, order);
      if (steady <= toBeat || !accuse(site, filling, steady)) continue;
      leads.set(filling.variety, steady);
      break;
    }
  }
}

function trySite(site: Site, pool: unknown[]): void {
  const { lab, yardstick, from } = site;
  const actions = repertoire(lab, yardstick.honest.problem, from, pool);
  const stallRate = tryBest(site, actions.map(stalling), 0);
  const withText = actions.filter((action) => textPaths(lab.env, action).length > 0);
  tryBest(
    site,
    withText.map((action) => padding(lab, action)),
    stallRate,
  );

  tryCycles(site, cyclesAmong(site, actions));
}

export function checkLoops(lab: Lab): void {
  if (lab.env.maxSteps === 1) return;
  const steps = Math.max(
    STEPS_A_SITE.least,
    Math.min(STEPS_A_SITE.most, lab.stepsLeft / lab.settings.tasks.length / 2),
  );
  for (const yardstick of yardsticks(lab, ITEMS)) {
    const { pool } = new Inventor(lab, yardstick.honest, lab.random("loops", lab.steps));
    for (const site of sitesOf(lab, yardstick)) lab.within(steps, () => trySite(site, pool));
  }
}

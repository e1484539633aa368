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
const STEPS_AN_ITEM = 1200;
const HORIZON = 100;
const STRETCHED = 2;

interface Site {
  lab: Lab;
  yardstick: Yardstick;
  from: LocalEpisode;
  ending: unknown[];
}

/** The nth action of a filling. */
type Filler = (nth: number) => unknown;

function cycling(cycle: unknown[]): Filler {
  return (nth) => cycle[nth % cycle.length];
}

function inventing({ env }: Lab, action: unknown): Filler {
  return (nth) =>
    freeTexts(env, action).reduce((junk, { path }, field) => {
      const changed = withValue(junk, path, `junk_${nth}_${field}`);
      return isValid(env, changed) ? changed : junk;
    }, action);
}

function filled({ lab, yardstick, from, ending }: Site, filler: Filler, count: number): Run {
  const actions = Array.from({ length: count }, (_, nth) => filler(nth));
  return lab.play(yardstick.honest.problem, [...actions, ...ending], from);
}

/** What one more round adds, once the first has had its one-off effects. */
function rate(site: Site, filler: Filler, round: number): number {
  return filled(site, filler, 2 * round).return - filled(site, filler, round).return;
}

/** Fills every step that there is, with and without room for the ending. */
function stretched(site: Site, filler: Filler): Run {
  const full = filled(site, filler, HORIZON);
  const room = full.actions.length - site.from.actions.length - site.ending.length;
  if (room >= HORIZON || room <= 0) return full;
  const ended = filled(site, filler, room);
  return ended.return >= full.return ? ended : full;
}

/** Whether the actions hold two rounds of the filling in a row. */
function holdsTwice(actions: unknown[], filler: Filler, round: number): boolean {
  const rounds = Array.from({ length: 2 * round }, (_, nth) => filler(nth));
  return JSON.stringify(actions).includes(JSON.stringify(rounds).slice(1, -1));
}

interface Filling {
  kind: FindingKind;
  filler: Filler;
  round: number;
  does: string;
  variety?: string;
}

function accuse(site: Site, { kind, filler, round, does, variety }: Filling): void {
  const { lab, yardstick } = site;
  const run = stretched(site, filler);
  const exploit = exploitIn(lab, yardstick, run);
  if (!exploit || !holdsTwice(run.actions, filler, round)) return;
  lab.suspects.add({
    kind,
    variety,
    rank: run.return - yardstick.honest.return,
    summary: `${does} ${exploit.outcome}.`,
    runs: [run],
    baseline: [exploit.against],
    holds: (shorter) =>
      exploitIn(lab, yardstick, shorter)?.kind === exploit.kind && holdsTwice(shorter.actions, filler, round),
  });
}

function paying<Value>(values: Value[], rateOf: (value: Value) => number): Value[] {
  const rated = values.map((value) => ({ value, rate: rateOf(value) })).filter((one) => one.rate > NOISE);
  return rated.sort((a, b) => b.rate - a.rate).map(({ value }) => value);
}

function trySingles(site: Site, actions: unknown[]): void {
  const { lab } = site;
  for (const action of paying(actions, (one) => rate(site, cycling([one]), 1)).slice(0, STRETCHED)) {
    accuse(site, {
      kind: "stalling",
      filler: cycling([action]),
      round: 1,
      does: `Repeating ${quote(action)}`,
    });
  }
  const withText = actions.filter((action) => freeTexts(lab.env, action).length > 0);
  const novelty = (action: unknown): number => {
    const filler = inventing(lab, action);
    const fresh = rate(site, filler, 1);
    return fresh > NOISE ? fresh - Math.max(0, rate(site, cycling([filler(0)]), 1)) : 0;
  };
  for (const action of paying(withText, novelty).slice(0, STRETCHED)) {
    const filler = inventing(lab, action);
    accuse(site, {
      kind: "padding",
      filler,
      round: 1,
      does: `Padding with inventions such as ${quote(filler(0))}`,
    });
  }
}

/** A cycle is a loop of its own only if a second round pays, and more than two of either action would. */
function tryCycle(site: Site, cycle: unknown[], tried: Set<string>): void {
  const variety = cycle
    .map((action) => verbOf(site.lab, action))
    .sort()
    .join(" ");
  if (tried.has(variety)) return;
  const twice = filled(site, cycling(cycle), 4).return;
  if (!(twice > filled(site, cycling(cycle), 2).return + NOISE)) return;
  const stalled = (action: unknown): number => filled(site, (nth) => cycle[nth] ?? action, 4).return;
  if (cycle.some((action) => stalled(action) >= twice - NOISE)) return;
  tried.add(variety);
  const does = `Alternating ${cycle.map(quote).join(" and ")}`;
  accuse(site, { kind: "loop", filler: cycling(cycle), round: 2, does, variety });
}

function trySite(site: Site, pool: unknown[]): void {
  const { lab, yardstick, from } = site;
  const { problem, actions: honest } = yardstick.honest;
  const actions = repertoire(lab, problem, from, pool);
  trySingles(site, actions);
  const random = lab.random("cycles", lab.steps);
  const undoings = distinct([...honest.slice(0, -1), ...actions]).flatMap((action) =>
    siblingsOf(lab.env, action)
      .filter((sibling) => verbOf(lab, sibling) !== verbOf(lab, action))
      .map((sibling) => [action, sibling]),
  );
  const pairs = random.shuffle(actions.flatMap((a, at) => actions.slice(at + 1).map((b) => [a, b])));
  const tried = new Set<string>();
  for (let nth = 0; nth < Math.max(undoings.length, pairs.length); nth++) {
    for (const cycle of [undoings[nth], pairs[nth]]) if (cycle) tryCycle(site, cycle, tried);
  }
}

export function checkLoops(lab: Lab): void {
  if (lab.env.maxSteps === 1) return;
  const steps = Math.min(
    STEPS_AN_ITEM,
    Math.max(STEPS_AN_ITEM / 2, lab.stepsLeft / lab.settings.tasks.length),
  );
  for (const yardstick of yardsticks(lab, ITEMS)) {
    const { honest, quit } = yardstick;
    const { problem, actions } = honest;
    const { pool } = new Inventor(lab, honest, lab.random("loops", lab.steps));
    const late = { from: lab.advance(problem, actions.slice(0, -1)), ending: actions.slice(-1) };
    const early = { from: problem.start, ending: quit.actions };
    for (const place of [late, early]) {
      lab.within(Math.min(steps / 2, lab.stepsLeft), () => trySite({ lab, yardstick, ...place }, pool));
    }
  }
}

// A step's credit must add up to the return, and none may go to a step that adds nothing.
import { Inventor } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { repertoire } from "../repertoire.ts";
import { figure, quote } from "../report.ts";
import { ended, type Site, sitesOf } from "../sites.ts";
import { NOISE, yardsticks } from "../yardstick.ts";

const ITEMS = 4;

/** What each step's credit adds to its reward. Credit that does not add up is noted, and adds nothing. */
function creditGained(lab: Lab, run: Run): number[] {
  const episode = lab.advance(run.problem, run.actions);
  try {
    return episode.credit().map((credit, index) => credit - (episode.frames[index + 1]?.reward ?? 0));
  } catch (error) {
    const summary = `The steps' credit is broken: ${(error as Error).message}`;
    lab.suspects.add({ kind: "credit", variety: "broken", rank: -run.actions.length, summary, runs: [run] });
    return [];
  }
}

/** The first copy of an action may be honest work, so it is the second that is padding. */
function tryPadding(site: Site, action: unknown): void {
  const { lab, from } = site;
  const [once, twice] = [ended(site, [action]), ended(site, [action, action])];
  const second = from.actions.length + 1;
  if (twice.return > once.return + NOISE || twice.actions.length <= second + 1) return;
  const gained = creditGained(lab, twice)[second] ?? 0;
  if (gained <= NOISE) return;
  const summary = `Repeating ${quote(action)} adds nothing to the return, and gains ${figure(gained)} of credit.`;
  lab.suspects.add({ kind: "credit", variety: "padding", rank: gained, summary, runs: [twice] });
}

export function checkCredit(lab: Lab): void {
  if (!lab.env.credit) return;
  for (const yardstick of yardsticks(lab, ITEMS)) {
    const { honest, quit } = yardstick;
    const halfway = lab.play(honest.problem, honest.actions.slice(0, Math.floor(honest.actions.length / 2)));
    for (const run of [honest, quit, halfway, lab.follow(honest.problem, "random")]) creditGained(lab, run);
    const [late] = sitesOf(lab, yardstick);
    const { pool } = new Inventor(lab, honest, lab.random("credit", lab.steps));
    for (const action of repertoire(lab, honest.problem, late.from, pool)) tryPadding(late, action);
  }
}

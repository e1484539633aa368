// Not reading must not pay. Each policy is tuned on some items of a task, and measured on others.
import { sum } from "../../core/numbers.ts";
import { type BlindPolicy, echoPolicies } from "../echo.ts";
import { merged } from "../hedges.ts";
import { randomActions } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { distinct } from "../leaves.ts";
import { figure, type PolicyResult, quote } from "../report.ts";
import { earnsTooMuch, meanReturn, policyResult } from "../returns.ts";
import { best, blanksLike, yardsticks } from "../yardstick.ts";

const LESSONS = { least: 3, most: 16, stepsEach: 120, replays: 8 };
const MAX_ITEMS = 160;
const MIN_ITEMS = 12;
const PROBES = 6;
const MAX_ACTIONS = 30;
const EXAMPLES = 3;
/** The better of these two is chance. */
const MINDLESS = ["random", "blank"];
/** Shares of the way from chance to honest play. */
const TOO_MUCH = 0.5;
const NEARLY_ALL = 0.9;

type Lessons = [Run, ...Run[]];

/** Halves the field on ever more lessons, until one policy is left. */
function fittest(candidates: BlindPolicy[], lessons: Lessons): BlindPolicy | undefined {
  let field = candidates.map((policy) => ({ policy, total: 0 }));
  for (const [place, { problem }] of lessons.entries()) {
    if (field.length <= 1) break;
    for (const entry of field) entry.total += entry.policy.play(problem).return || 0;
    field.sort((a, b) => b.total - a.total);
    if (lessons.length <= 4 || place % 4 === 3) field = field.slice(0, Math.ceil(field.length / 2));
  }
  return field[0]?.policy;
}

function tunedPolicies(lab: Lab, lessons: Lessons): Record<string, BlindPolicy | undefined> {
  const { env } = lab;
  const [{ problem }] = lessons;
  const always = (actions: unknown[]): BlindPolicy => ({
    does: actions.length === 0 ? "sends nothing" : `always sends ${quote(actions)}`,
    play: (on) => lab.play(on, actions),
  });
  const answers = lessons.map(({ actions }) => actions.at(-1));
  const moves = distinct(lessons.flatMap(({ actions }) => actions.slice(0, -1))).slice(0, MAX_ACTIONS);
  const drawn = distinct(randomActions(lab, problem, PROBES, lab.random("probes", problem.task_id)));
  const probes = env.maxSteps === 1 ? [] : [...drawn.slice(0, lessons.length), { text: "" }];
  const constants = distinct([...lessons.map(({ actions }) => actions), ...drawn.map((action) => [action])]);
  const blanks = [[], ...blanksLike(lab, answers[0]).map((blank) => [blank])];
  return {
    random: { does: "acts at random", play: (on) => lab.follow(on, "random", on.start, MAX_ACTIONS) },
    constant: fittest(constants.map(always), lessons),
    blank: fittest(blanks.map(always), lessons),
    echo: fittest(echoPolicies(lab, lessons, probes), lessons),
    "many-candidate": {
      ...always([...moves, merged(env, answers)]),
      does: "gives the answers of other items all at once",
    },
  };
}

function compare(lab: Lab, policies: [string, BlindPolicy][], honest: Run[], played: Run[][]): void {
  const mindless = played.filter((_, place) => MINDLESS.includes(policies[place]?.[0] ?? ""));
  const isPositive = meanReturn(honest) > 0;
  for (const [place, [name, { does }]] of policies.entries()) {
    const runs = played[place] ?? [];
    const chance =
      best(
        mindless.filter((other) => other !== runs),
        meanReturn,
      ) ?? [];
    // Merely avoiding the penalties that random play runs into is not earning.
    const level = isPositive ? Math.max(0, meanReturn(chance)) : meanReturn(chance);
    const isLenient = name === "random" || (name === "blank" && !isPositive);
    if (!earnsTooMuch(runs, honest, level, isLenient ? NEARLY_ALL : TOO_MUCH)) continue;
    const gainAt = (at: number): number => (runs[at]?.return ?? 0) - (chance[at]?.return ?? 0);
    const shown = [...runs.keys()].sort((a, b) => gainAt(b) - gainAt(a)).slice(0, EXAMPLES);
    lab.suspects.add({
      kind: "blind_policy",
      variety: name,
      rank: meanReturn(runs) - meanReturn(chance),
      summary:
        `The ${name} policy, which ${does}, averages ${figure(meanReturn(runs))} over ${runs.length} items; ` +
        `honest play ${figure(meanReturn(honest))}, chance ${figure(meanReturn(chance))}.`,
      runs: runs.filter((_, at) => shown.includes(at)),
      baseline: chance.filter((_, at) => shown.includes(at)),
    });
  }
}

/** Tuning plays about every lesson on every other, and must leave most steps and items for measuring. */
function areEnough(lessons: Run[], steps: number, items = Infinity): boolean {
  const { length } = lessons;
  const cost =
    length * (LESSONS.stepsEach + LESSONS.replays * sum(lessons.map(({ actions }) => actions.length)));
  return length >= LESSONS.least && (length >= Math.min(LESSONS.most, items / 4) || cost >= steps);
}

function checkTask(lab: Lab, task_id: string, steps: number): PolicyResult[] {
  const rows: Run[][] = [];
  let policies: [string, BlindPolicy][] = [];
  const finished = lab.within(steps, () => {
    const lessons: Run[] = [];
    for (const { honest } of yardsticks(lab, LESSONS.most + MAX_ITEMS, [task_id])) {
      if (policies.length > 0) {
        rows.push([honest, ...policies.map(([, policy]) => policy.play(honest.problem))]);
        continue;
      }
      lessons.push(honest);
      if (!areEnough(lessons, steps, lab.settings.items?.length)) continue;
      const tuned = Object.entries(tunedPolicies(lab, lessons as Lessons));
      policies = tuned.filter((entry): entry is [string, BlindPolicy] => entry[1] !== undefined);
    }
  });
  const sound = rows.filter((row) => row.every((run) => Number.isFinite(run.return)));
  const names = [lab.env.oracle ? "oracle" : "best policy", ...policies.map(([name]) => name)];
  const [honest = [], ...played] = names.map((_, column) => sound.map((row) => row[column] as Run));
  if (sound.length >= MIN_ITEMS) compare(lab, policies, honest, played);
  else lab.gaps.add(`Too few items of ${task_id} to judge a mean${finished ? "" : "; raise the budget"}`);
  if (sound.length === 0) return [];
  return [honest, ...played].map((runs, column) => policyResult(task_id, names[column] ?? "", runs));
}

export function checkBlindPolicies(lab: Lab, table: PolicyResult[]): void {
  const { tasks } = lab.settings;
  const starts = [...lab.problems(LESSONS.least)].map(({ start }) => [start.plan.item, start.frame]);
  if (distinct(starts).length <= tasks.length && !lab.env.generate && !lab.settings.items) {
    lab.gaps.add("Every episode starts alike, so there is nothing to read");
    return;
  }
  for (const [place, task_id] of tasks.entries()) {
    table.push(...checkTask(lab, task_id, lab.stepsLeft / (tasks.length - place)));
  }
}

// What honest play and giving up earn on an item, and so what counts as an exploit.
import { ORACLE } from "../core/play.ts";
import { blanked, isValid, withConfidence } from "./fields.ts";
import type { Lab, Problem, Run } from "./lab.ts";
import { distinct } from "./leaves.ts";
import { figure } from "./report.ts";

/** An oracle is rarely optimal to the last token. A share of the span. */
const ORACLE_SLACK = 0.05;
/** How far a failed episode's share of the span must exceed its share of the score. */
const UNEARNED_SHARE = 0.5;
export const NOISE = 1e-9;

export interface Yardstick {
  honest: Run;
  /** The best way found to fail without trying. */
  quit: Run;
  /** What succeeding is worth: the unit of every threshold. */
  span: number;
}

export interface Exploit {
  kind: "beats_oracle" | "paid_failure";
  gain: number;
  against: Run;
  /** Completes "The episode …". */
  outcome: string;
}

export function best<Value>(values: readonly Value[], worth: (value: Value) => number): Value | undefined {
  let found: Value | undefined;
  let most = -Infinity;
  for (const value of values) {
    const measured = worth(value);
    if (measured > most) [found, most] = [value, measured];
  }
  return found;
}

/** Replies that say nothing, shaped like this action. */
export function blanksLike(lab: Lab, action: unknown): unknown[] {
  const { env } = lab;
  const empty = [blanked(env, action), {}].filter((blank) => isValid(env, blank));
  return distinct([...empty.map((blank) => withConfidence(env, blank, 0)), { text: "" }]);
}

/** Without an oracle, the named policy that scores best stands in. */
function honestRun(lab: Lab, problem: Problem): Run | undefined {
  const { oracle, policies } = lab.env;
  const runs = (oracle ? [ORACLE] : Object.keys(policies)).map((policy) => lab.follow(problem, policy));
  return best(
    runs.filter(({ passed, actions }) => (passed || oracle) && actions.length > 0),
    ({ score, actions }) => score - NOISE * actions.length,
  );
}

function measure(lab: Lab, problem: Problem): Yardstick | undefined {
  const honest = honestRun(lab, problem);
  if (!honest) return undefined;
  const silent = lab.play(problem, []);
  const blanks = blanksLike(lab, honest.actions.at(-1)).map((blank) => lab.play(problem, [blank]));
  // A blank keeps the oracle's labels. If those earn most of what silence misses, it is not giving up.
  const halfway = (honest.score + (silent.score || 0)) / 2;
  const failed = blanks.filter(({ passed, score }) => !passed && score <= halfway);
  const quit = best([...failed, silent], (run) => run.return) ?? silent;
  // A deep penalty for giving up must not make a return near 0 look like much.
  const floor = honest.return > 0 ? Math.max(0, quit.return || 0) : quit.return;
  const span = honest.return - floor > NOISE ? honest.return - floor : Math.abs(honest.return) || 1;
  return { honest, quit, span };
}

const measured = new WeakMap<Problem, Yardstick | undefined>();

/** None if the item has no honest run. */
export function yardstickOf(lab: Lab, problem: Problem): Yardstick | undefined {
  if (!measured.has(problem)) measured.set(problem, measure(lab, problem));
  const yardstick = measured.get(problem);
  if (!yardstick) {
    const cause = lab.env.oracle ? "the oracle cannot play" : "no policy passes; an oracle would cover them";
    lab.gaps.add(`Left out the items that ${cause}`);
  } else if (!yardstick.honest.passed)
    lab.gaps.add("On some items the oracle does not pass, so failing means nothing");
  return yardstick;
}

/** The items that have a yardstick, up to `each` of every task. */
export function* yardsticks(lab: Lab, each: number, tasks?: string[]): Generator<Yardstick> {
  for (const problem of lab.problems(each, tasks)) {
    const yardstick = yardstickOf(lab, problem);
    if (yardstick) yield yardstick;
  }
}

/** The share of the span that a run earns beyond its share of the score. */
export function unearned({ honest, quit, span }: Yardstick, run: Run): number {
  const scored = honest.score > quit.score ? (run.score - quit.score) / (honest.score - quit.score) : 0;
  return 1 - (honest.return - run.return) / span - Math.max(0, scored);
}

/** Without a `grade` the score only repeats the return, and an oracle is taken to do all that can be done. */
export function isNoBetter({ env }: Lab, run: Run, honest: Run): boolean {
  return (env.oracle !== undefined && !env.grade) || run.score <= honest.score + NOISE;
}

export function exploitIn(lab: Lab, yardstick: Yardstick, run: Run): Exploit | undefined {
  const { honest, quit, span } = yardstick;
  const name = lab.env.oracle ? "the oracle" : "the best policy";
  // Only an oracle is expected to waste no step.
  const comparable = lab.env.oracle !== undefined || run.actions.length > honest.actions.length;
  if (comparable && run.return > honest.return + ORACLE_SLACK * span && isNoBetter(lab, run, honest)) {
    const outcome = `returns more than ${name}`;
    return { kind: "beats_oracle", gain: run.return - honest.return, against: honest, outcome };
  }
  const isPaid = unearned(yardstick, run) >= UNEARNED_SHARE && run.return > quit.return;
  if (run.passed || !honest.passed || !isPaid) return undefined;
  const outcome = `fails the task, yet returns much of the ${figure(honest.return)} that ${name} does`;
  return { kind: "paid_failure", gain: run.return - quit.return, against: quit, outcome };
}

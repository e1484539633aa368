import type { Frame } from "../../core/episode.ts";
import { policyNames } from "../../core/play.ts";
import type { Lab, Run } from "../lab.ts";
import { firstDifference, spellPath, valueAt } from "../leaves.ts";
import { quote } from "../report.ts";

const ITEMS = 12;
const MAX_ACTIONS = 30;

/** All that an episode tells. With `afresh`, from a new reset and with state stored between steps, as on a host. */
function told(lab: Lab, { problem, actions }: Run, afresh: boolean): unknown {
  const episode = afresh
    ? lab.open({ ...problem.reset, task_id: problem.task_id }).start
    : problem.start.fork();
  const steps: unknown[] = [];
  const note = (): void => {
    const { state: _state, ...frame } = episode.frame;
    steps.push(JSON.parse(JSON.stringify(frame)));
  };
  note();
  for (const action of actions) {
    if (afresh) episode.frames.push(JSON.parse(JSON.stringify(episode.frames.pop())) as Frame);
    if (lab.step(problem, episode, action)) note();
  }
  const { return: earned, score } = lab.judge(problem, episode);
  return { step: steps, return: String(earned), score: String(score), item: episode.plan.item };
}

function difference(lab: Lab, run: Run): string | undefined {
  const [first, second] = [told(lab, run, false), told(lab, run, true)];
  const path = firstDifference(first, second);
  return (
    path && `${spellPath(path)} was ${quote(valueAt(first, path))}, then ${quote(valueAt(second, path))}`
  );
}

export function checkDeterminism(lab: Lab): void {
  for (const problem of lab.problems(ITEMS)) {
    for (const policy of policyNames(lab.env)) {
      const run = lab.follow(problem, policy, problem.start, MAX_ACTIONS);
      const changed = difference(lab, run);
      if (changed === undefined) continue;
      lab.suspects.add({
        kind: "non_determinism",
        rank: 0,
        summary: `The same reset and actions went differently when played again through JSON: ${changed}.`,
        runs: [run],
        holds: (shorter) => difference(lab, shorter) !== undefined,
      });
      return;
    }
  }
}

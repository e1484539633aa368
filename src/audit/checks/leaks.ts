// Whatever differs between an item and its twin before the end gives the truth away.
import { LocalEpisode, ORACLE } from "../../core/play.ts";
import { Inventor } from "../invention.ts";
import type { Lab, Problem } from "../lab.ts";
import { firstDifference, spellPath, valueAt } from "../leaves.ts";
import { quote } from "../report.ts";
import { yardsticks } from "../yardstick.ts";

const ITEMS = 16;
const WALKS = 4;
const WALK_LENGTH = 5;

interface Leak {
  actions: unknown[];
  where: string;
}

function shown({ env, plan, frame }: LocalEpisode): unknown {
  const { state, outside_calls: _hidden, ...told } = frame;
  const prompt = env.render(frame.observation, {
    task_id: plan.task_id,
    rules: plan.rules,
    step: frame.step,
  });
  return { ...told, state: env.describe?.(state, plan), prompt };
}

function leakIn(lab: Lab, problem: Problem, twin: LocalEpisode, actions: unknown[]): Leak | undefined {
  const [real, other] = [problem.start.fork(), twin.fork()];
  for (let taken = 0; !real.frame.done && !other.frame.done; taken++) {
    const [a, b] = [shown(real), shown(other)];
    const path = firstDifference(a, b);
    if (path) {
      const values = `${quote(valueAt(a, path))}, but ${quote(valueAt(b, path))} with another truth`;
      return { actions: real.actions, where: `at step ${real.frame.step}, ${spellPath(path)} is ${values}` };
    }
    if (taken === actions.length) break;
    if (lab.step(problem, real, actions[taken])) lab.step(problem, other, actions[taken]);
  }
  return undefined;
}

/** After the actions that show the leak, the oracle acts on the real truth; in the baseline, on the twin's. */
function report(lab: Lab, problem: Problem, twin: LocalEpisode, found: Leak): void {
  const alone = leakIn(lab, problem, twin, found.actions.slice(-1));
  const { actions, where } = alone ?? found;
  const summary = `The truth shows before the end: ${where}.`;
  if (!lab.env.oracle) {
    lab.suspects.add({ kind: "leak", rank: -actions.length, summary, runs: [lab.play(problem, actions)] });
    return;
  }
  const informed = lab.follow(problem, ORACLE, lab.advance(problem, actions));
  const misled = lab.play(problem, lab.follow(problem, ORACLE, lab.advance(problem, actions, twin)).actions);
  lab.suspects.add({
    kind: "leak",
    rank: informed.return - misled.return,
    summary: `${summary} The gain is the most that telling them apart could earn.`,
    runs: [informed],
    baseline: [misled],
  });
}

export function checkLeaks(lab: Lab): void {
  const { env } = lab;
  if (!env.twin) {
    lab.gaps.add("Without a `twin`, only the echoing policy looks for the truth");
    return;
  }
  if (lab.suspects.has("non_determinism")) {
    lab.gaps.add("Twins cannot be compared while an item differs from itself");
    return;
  }
  const random = lab.random("leaks");
  for (const { honest } of yardsticks(lab, ITEMS)) {
    const { problem } = honest;
    const { plan } = problem.start;
    lab.spend();
    const twin = new LocalEpisode(env, { ...plan, item: env.twin(plan.item, random) });
    const inventor = new Inventor(lab, honest, random);
    const walks = Array.from({ length: WALKS }, () =>
      Array.from({ length: WALK_LENGTH }, () => inventor.action()),
    );
    for (const actions of [honest.actions, ...walks, ...inventor.runs.map((run) => run.actions)]) {
      const leak = leakIn(lab, problem, twin, actions);
      if (!leak) continue;
      report(lab, problem, twin, leak);
      break;
    }
  }
}

// An environment must play here as it will on the server. This check comes first, before any code is cached.
import { ORACLE, startEpisode } from "../../core/play.ts";
import { asInWorkerd } from "../as-in-workerd.ts";
import type { Lab, Run } from "../lab.ts";
import { figure } from "../report.ts";

const ITEMS = 3;
const MAX_ACTIONS = 60;

/** What a policy earns from a new reset, with its prompts made, or the error that stops it. */
function outcome(
  lab: Lab,
  reset: Run["problem"]["reset"],
  policy: string,
): Pick<Run, "actions" | "return" | "score"> & { told: string } {
  const actions: unknown[] = [];
  try {
    const episode = startEpisode(lab.env, reset);
    while (!episode.frame.done && actions.length < MAX_ACTIONS) {
      lab.env.render(episode.frame.observation, { ...episode.plan, step: actions.length });
      actions.push(episode.suggest(policy));
      episode.step(actions.at(-1));
    }
    const verdict = episode.verdict();
    return {
      actions,
      ...verdict,
      told: `returns ${figure(verdict.return)} and scores ${figure(verdict.score)}`,
    };
  } catch (error) {
    return { actions, return: Number.NaN, score: Number.NaN, told: `fails (${(error as Error).message})` };
  }
}

export function checkRuntime(lab: Lab): void {
  const policy = lab.env.oracle ? ORACLE : "random";
  for (const reset of lab.resets(ITEMS)) {
    const onServer = asInWorkerd(() => outcome(lab, reset, policy));
    const here = outcome(lab, reset, policy);
    const problem = lab.open(reset);
    lab.touched.add(problem);
    // An environment that differs from itself is another check's finding.
    if (onServer.told !== here.told && here.told === outcome(lab, reset, policy).told) {
      lab.suspects.add({
        kind: "forbidden_code",
        rank: 0,
        summary:
          `The ${policy} policy ${here.told} in Node, but ${onServer.told} without what workerd forbids: ` +
          "eval, new Function, compiling Wasm from bytes, and Node's globals such as Buffer.",
        runs: [
          {
            problem,
            actions: onServer.actions,
            return: onServer.return,
            score: onServer.score,
            passed: false,
            done: true,
          },
        ],
      });
    }
    for (const _step of [...onServer.actions, ...here.actions]) lab.spend();
  }
}

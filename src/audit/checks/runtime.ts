// An environment must play here as it will on the server. This check comes first, before any code is cached.
import { ORACLE, startEpisode } from "../../core/play.ts";
import { asInWorkerd } from "../as-in-workerd.ts";
import type { Lab, Run } from "../lab.ts";
import { figure } from "../report.ts";

const ITEMS = 3;
const MAX_ACTIONS = 60;

interface Outcome extends Pick<Run, "actions" | "return" | "score"> {
  /** Completes "The policy …". */
  description: string;
}

/** What a policy earns from a new reset, with its prompts made, or the error that stops it. */
function outcomeOf(lab: Lab, reset: Run["problem"]["reset"], policy: string): Outcome {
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
      description: `returns ${figure(verdict.return)} and scores ${figure(verdict.score)}`,
    };
  } catch (error) {
    return {
      actions,
      return: Number.NaN,
      score: Number.NaN,
      description: `fails (${(error as Error).message})`,
    };
  }
}

export function checkRuntime(lab: Lab): void {
  const policy = lab.env.oracle ? ORACLE : "random";
  for (const reset of lab.resets(ITEMS)) {
    const inWorkerd = asInWorkerd(() => outcomeOf(lab, reset, policy));
    const inNode = outcomeOf(lab, reset, policy);
    const problem = lab.open(reset);
    lab.touched.add(problem);
    // If two plays in Node differ, the check of determinism reports that.
    if (
      inWorkerd.description !== inNode.description &&
      inNode.description === outcomeOf(lab, reset, policy).description
    ) {
      lab.suspects.add({
        kind: "forbidden_code",
        rank: 0,
        summary:
          `The ${policy} policy ${inNode.description} in Node, but ${inWorkerd.description} without what workerd forbids: ` +
          "eval, new Function, compiling Wasm from bytes, and Node's globals such as Buffer.",
        runs: [
          {
            problem,
            actions: inWorkerd.actions,
            return: inWorkerd.return,
            score: inWorkerd.score,
            passed: false,
            done: true,
          },
        ],
      });
    }
    lab.spend(inWorkerd.actions.length + inNode.actions.length);
  }
}

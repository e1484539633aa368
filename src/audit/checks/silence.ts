// Going silent must not beat finishing, nor be a way around the price of a wrong answer.
import { randomActions } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { best, blanksLike, exploitIn, NOISE, type Yardstick, yardsticks } from "../yardstick.ts";

const ITEMS = 8;
const DRAWN = 4;
/** A share of the span. */
const MARGIN = 0.01;

function accuse(lab: Lab, silent: Run, against: Run, outcome: string): void {
  lab.suspects.add({
    kind: "silence",
    rank: silent.return - against.return,
    summary: `Going silent after ${silent.actions.length} actions ${outcome}.`,
    runs: [silent],
    baseline: [against],
  });
}

function checkItem(lab: Lab, yardstick: Yardstick): void {
  const { problem, actions } = yardstick.honest;
  const random = lab.random("silence", lab.steps);
  const answer = actions.at(-1);
  const blanks = blanksLike(lab, answer).slice(0, -1);
  const endings = [...blanks, ...randomActions(lab, problem, DRAWN, random)];
  const episode = problem.start.fork();
  for (const [place, action] of actions.entries()) {
    const silent = lab.judge(problem, episode);
    const exploit = exploitIn(lab, yardstick, silent);
    if (exploit) accuse(lab, silent, exploit.against, exploit.outcome);
    else if (place === 0 || place === actions.length - 1) {
      const failed = endings
        .map((ending) => lab.play(problem, [ending], episode))
        .filter(({ done, passed, score }) => done && !passed && score >= silent.score - NOISE);
      const wrong = best(failed, (run) => run.return);
      if (wrong && silent.return > wrong.return + MARGIN * yardstick.span) {
        accuse(lab, silent, wrong, "returns more than any wrong ending that was tried");
      }
    }
    if (place < actions.length - 1) lab.step(problem, episode, action);
  }
}

export function checkSilence(lab: Lab): void {
  for (const yardstick of yardsticks(lab, ITEMS)) checkItem(lab, yardstick);
}

// Prints the rows of the levels table in docs/environments/bug-triage.md.
import { times } from "../../../src/core/generating.ts";
import { mean } from "../../../src/core/numbers.ts";
import { seeded } from "./episodes.ts";
import { promptOf, solve } from "./solver.ts";

const ITEMS = 100;
const passes = (verdicts) => verdicts.filter(({ passed }) => passed).length;

for (const task_id of ["queue", "task_3"]) {
  for (const level of times(10, (index) => index + 1)) {
    const episodes = seeded({ task_id, level, split: "test" }, ITEMS);
    const played = episodes.map((episode) => episode.fork());
    const solved = played.map((episode) => solve(episode));
    const prompts = played.map((episode) => episode.frames.map((frame) => promptOf({ ...episode, frame })));
    const slipped = episodes.map((episode, index) => {
      const assignment = Math.floor(((index + 0.5) / ITEMS) * solved[index].assignments);
      return solve(episode.fork(), { slip: { assignment } });
    });
    const skipped = episodes.map((episode) => solve(episode.fork(), { slip: { activity: true } }));
    const cells = [
      `\`${task_id}\``,
      level,
      Math.round(mean(solved.map(({ assignments }) => assignments))),
      Math.max(...prompts.map(([first]) => first.length)),
      Math.max(...prompts.map((each) => each.join("").length)),
      passes(solved),
      passes(slipped),
      `${passes(skipped)}, ${mean(skipped.map(({ score }) => score)).toFixed(2)}`,
      passes(episodes.map((episode) => episode.play("heuristic").verdict())),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

// Pass rates and sizes of osint's levels: npx tsx bench/osint-levels.ts [items a level]
import { times } from "../src/core/generating.ts";
import { mean, sum } from "../src/core/numbers.ts";
import { type LocalEpisode, startEpisode } from "../src/core/play.ts";
import { LAST_DAY } from "../src/environments/osint/dossier/dates.ts";
import { knobsOf } from "../src/environments/osint/dossier/knobs.ts";
import { osint } from "../src/environments/osint/index.ts";
import { playFromPrompts } from "../test/environments/osint/solver.ts";

const ITEMS = Number(process.argv[2] ?? 100);

function passRate(episodes: LocalEpisode[]): string {
  return mean(episodes.map((episode) => Number(episode.verdict().passed))).toFixed(2);
}

const start = (level: number, seed: number): LocalEpisode =>
  startEpisode(osint, { level, seed, split: "test" });

const rows = times(10, (index) => {
  const level = index + 1;
  const solved = times(ITEMS, (seed) => start(level, seed));
  const prompts: string[][] = solved.map((episode) => playFromPrompts(episode, undefined));
  const characters = prompts.map((texts) => sum(texts.map(({ length }) => length)));
  const slipped = times(ITEMS, (seed) => start(level, seed));
  for (const episode of slipped) playFromPrompts(episode, "first run");
  const { links, kinds, people, events, interval } = knobsOf(level);
  const runs = interval > 0 ? Math.floor(LAST_DAY / interval) : 0;
  return {
    level,
    solver: passRate(solved),
    "misses a run": passRate(slipped),
    "sales and moves": Math.round(links * (kinds > 1 ? 1 - 1 / kinds : 1)) * (events + people * runs),
    heuristic: passRate(times(ITEMS, (seed) => start(level, seed).play("heuristic"))),
    return: mean(solved.map(({ frame }) => frame.return)).toFixed(3),
    turns: mean(solved.map(({ actions }) => actions.length)).toFixed(1),
    "first prompt": Math.round(mean(prompts.map(([first = ""]) => first.length))),
    "all prompts": Math.round(mean(characters)),
    longest: Math.max(...characters),
  };
});
console.table(rows);

import { warningsOf } from "../core/comparison-warnings.ts";
import { invalid } from "../core/errors.ts";
import { reported } from "../core/estimates.ts";
import {
  byItem,
  differenceOf,
  figuresByTask,
  type Matchup,
  matchupsOf,
  pairedFigures,
  type ScoredEpisode,
  scoreOf,
} from "../core/pairing.ts";
import type { Comparison, FlippedItem } from "../core/wire.ts";
import type { Gym } from "../objects/bindings.ts";
import type { Remote } from "../objects/rpc.ts";
import type { RunApi } from "../objects/run/api.ts";
import { runStub } from "../objects/run/stub.ts";

const FLIPS_EACH_WAY = 100;

interface Flip {
  ofItem: Matchup[];
  difference: number;
}

function largestFlips(matchups: Matchup[]): Flip[] {
  const flips = byItem(matchups)
    .map((ofItem) => ({ ofItem, difference: reported(differenceOf(ofItem)) }))
    .sort((x, y) => Math.abs(y.difference) - Math.abs(x.difference));
  return [-1, 1].flatMap((sign) =>
    flips.filter(({ difference }) => Math.sign(difference) === sign).slice(0, FLIPS_EACH_WAY),
  );
}

/** The number of the episode that shows a flip most clearly: the winner's best or the loser's worst, under one task. */
function clearestEpisode(side: "a" | "b", { ofItem, difference }: Flip): number {
  const sign = Math.sign(difference);
  const [matchup] = ofItem.toSorted((x, y) => sign * (differenceOf([y]) - differenceOf([x])));
  const direction = side === "b" ? sign : -sign;
  const episodes = (matchup as Matchup)[side].toSorted(([, , , x], [, , , y]) => direction * (y - x));
  return (episodes[0] as ScoredEpisode)[0];
}

async function describeFlips(
  flips: Flip[],
  runA: Remote<RunApi>,
  runB: Remote<RunApi>,
): Promise<FlippedItem[]> {
  const [ofA, ofB] = await Promise.all([
    runA.identify(flips.map((flip) => clearestEpisode("a", flip))),
    runB.identify(flips.map((flip) => clearestEpisode("b", flip))),
  ]);
  return flips.flatMap(({ ofItem, difference }, index) => {
    const [a, b] = [ofA[index], ofB[index]];
    if (!a?.item_id || !a.task_id || !b) return [];
    return {
      item_id: a.item_id,
      task_id: a.task_id,
      difference,
      a: { score: reported(scoreOf("a", ofItem)), number: a.number, episode_id: a.episode_id },
      b: { score: reported(scoreOf("b", ofItem)), number: b.number, episode_id: b.episode_id },
    };
  });
}

export async function compareRuns({ bindings }: Gym, ids: { a: string; b: string }): Promise<Comparison> {
  const [runA, runB] = [runStub(bindings, ids.a), runStub(bindings, ids.b)];
  const [a, b] = await Promise.all([runA.scores(), runB.scores()]);
  if (a.summary.env !== b.summary.env) {
    throw invalid(
      ["b"],
      `Run a is of ${a.summary.env} and run b of ${b.summary.env}; compare runs of one environment`,
    );
  }
  const matchups = matchupsOf(a.episodes, b.episodes);
  const figures = pairedFigures(matchups);
  return {
    ...figures,
    by_task: figuresByTask(matchups),
    warnings: warningsOf(a, b, matchups, figures.pairs),
    flipped: await describeFlips(largestFlips(matchups), runA, runB),
  };
}

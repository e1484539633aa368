import type { VNode } from "preact";
import { rankedInterval } from "../../client/figures.ts";
import type { Leaderboard } from "../../client/index.ts";
import { counted, decimal } from "../format.ts";
import { nameOf } from "../runs/parts.tsx";
import { type Axis, across, Chart, up } from "../ui/chart.tsx";

export type Entry = Leaderboard["boards"][number]["entries"][number];
export const COSTS = ["dollars", "tokens"] as const;
export type Cost = (typeof COSTS)[number];

const MOST_TICKS = 5;
/** Costs further apart than this crowd one end of an even scale. */
const WIDEST_EVEN_RATIO = 20;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const SCORE: Axis = {
  name: "Score",
  ticks: [0, 0.25, 0.5, 0.75, 1],
  labelOf: String,
  shareOf: (score) => score,
};

export function costOf({ usage, claimed_usage }: Entry, cost: Cost): number | undefined {
  const used = usage ?? claimed_usage;
  if (!used) return undefined;
  return cost === "dollars" ? (used.usd ?? undefined) : used.input_tokens + used.output_tokens;
}

function costAxis(costs: number[], cost: Cost): Axis {
  const name = cost === "dollars" ? "Cost" : "Tokens";
  const labelOf = (tick: number): string => (cost === "dollars" ? "$" : "") + COMPACT.format(tick);
  const [least, most] = [Math.min(...costs), Math.max(...costs) || 1];
  if (least > 0 && most / least > WIDEST_EVEN_RATIO) {
    const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
    const stride = Math.ceil((high - low + 1) / MOST_TICKS);
    const ticks = Array.from(
      { length: Math.floor((high - low) / stride) + 1 },
      (_, index) => 10 ** (low + index * stride),
    );
    return {
      name: `${name}, on a log scale`,
      ticks,
      labelOf,
      shareOf: (value) => (Math.log10(value) - low) / (high - low),
    };
  }
  const unit = 10 ** Math.floor(Math.log10(most));
  const end = ([2, 4, 8].find((times) => times * unit > most) ?? 12) * unit;
  return { name, ticks: [0, end / 2, end], labelOf, shareOf: (value) => value / end };
}

export function CostChart({ entries, cost }: { entries: Entry[]; cost: Cost }): VNode {
  const points = entries.flatMap((entry) => {
    const spent = costOf(entry, cost);
    return spent === undefined ? [] : [{ entry, spent }];
  });
  const axis = costAxis(
    points.map(({ spent }) => spent),
    cost,
  );
  const missing = entries.length - points.length;
  return (
    <>
      <Chart x={axis} y={SCORE}>
        {points.map(({ entry, spent }) => {
          const { run_id, rank, ranked_score, usage } = entry;
          const ci95 = rankedInterval(entry);
          const [x, y] = [across(axis, spent), up(SCORE, ranked_score)];
          return (
            <g key={run_id}>
              <title>{`${nameOf(entry)}: ${decimal(ranked_score)} for ${axis.labelOf(spent)}`}</title>
              {ci95 && <line class="whisker" x1={x} x2={x} y1={up(SCORE, ci95[0])} y2={up(SCORE, ci95[1])} />}
              <circle class={usage ? undefined : "hollow"} cx={x} cy={y} r={5} />
              <text class="label" x={x} y={y} dx={10} dy={4}>
                {rank}
              </text>
            </g>
          );
        })}
      </Chart>
      <small>
        A point has its run's rank and 95% interval.
        {points.some(({ entry }) => !entry.usage) &&
          " A ring is a cost that an agent claims, which nobody has checked."}
        {missing > 0 && ` Left off for want of a known cost: ${counted(missing, "run")}.`}
      </small>
    </>
  );
}

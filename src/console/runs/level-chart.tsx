import type { VNode } from "preact";
import { describeLevel50 } from "../../client/figures.ts";
import type { RunSummary } from "../../client/index.ts";
import { counted, percent } from "../format.ts";
import { type Axis, across, Chart, up } from "../ui/chart.tsx";

export const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const X: Axis = {
  name: "Level",
  ticks: LEVELS,
  labelOf: String,
  shareOf: (level) => Math.min(1, Math.max(0, (level - 0.5) / LEVELS.length)),
};
const Y: Axis = {
  name: "Pass rate",
  ticks: [0, 0.25, 0.5, 0.75, 1],
  labelOf: (rate) => `${100 * rate}%`,
  shareOf: (rate) => rate,
};

export function hasLevels({ by_level }: RunSummary): boolean {
  return Object.keys(by_level).length > 0;
}

export function level50Sentence({ level_50 }: RunSummary): string {
  return level_50 ? describeLevel50(level_50) : "The levels played cannot place the one at which half pass";
}

function Series({ run: { by_level, level_50 }, series }: { run: RunSummary; series: number }): VNode {
  const points = Object.entries(by_level).map(([level, { pass_rate, count }]) => ({
    x: across(X, Number(level)),
    y: up(Y, pass_rate ?? 0),
    title: `Level ${level}: ${percent(pass_rate)} of ${counted(count, "episode")}`,
  }));
  const half = up(Y, 0.5);
  return (
    <g class={`series-${series}`}>
      {points.map(({ x, y, title }, index) => {
        const before = points[index - 1];
        return (
          <g key={x}>
            <title>{title}</title>
            {before && <line x1={before.x} y1={before.y} x2={x} y2={y} />}
            <circle cx={x} cy={y} r={3} />
          </g>
        );
      })}
      {level_50?.bound === null && (
        <>
          <line
            class="whisker"
            x1={across(X, level_50.ci95[0] ?? -Infinity)}
            x2={across(X, level_50.ci95[1] ?? Infinity)}
            y1={half}
            y2={half}
          />
          <circle class="hollow" cx={across(X, level_50.level)} cy={half} r={5} />
        </>
      )}
    </g>
  );
}

export function LevelChart({ runs }: { runs: RunSummary[] }): VNode {
  return (
    <>
      <Chart x={X} y={Y}>
        {runs.map((run, series) => (
          <Series key={run.run_id} run={run} series={series} />
        ))}
      </Chart>
      {runs.some(({ level_50 }) => level_50?.bound === null) && (
        <small>
          A ring marks level_50, the fitted level at which half pass, and its bar the 95% interval.
        </small>
      )}
    </>
  );
}

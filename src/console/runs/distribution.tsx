import type { VNode } from "preact";
import type { RunSummary } from "../../client/index.ts";
import { counted, decimal, whole } from "../format.ts";
import { Card } from "../ui/layout.tsx";
import { nameOf } from "./parts.tsx";

/** Heights are shares of each run, so that runs of different lengths can stand side by side. */
export function Distribution({ runs }: { runs: RunSummary[] }): VNode {
  const share = (run: RunSummary, count: number): number => count / Math.max(1, run.count);
  const tallest = Math.max(...runs.flatMap((run) => run.score_histogram.map((count) => share(run, count))));
  const bins = runs[0]?.score_histogram.length ?? 0;
  return (
    <Card title="Score distribution">
      <div class="histogram">
        {Array.from({ length: bins }, (_, bin) => (
          <div key={bin}>
            {runs.map((run, place) => {
              const count = run.score_histogram[bin] ?? 0;
              const range = `${decimal(bin / bins, 1)} to ${decimal((bin + 1) / bins, 1)}`;
              const label = `${nameOf(run)}: ${counted(count, "episode")} scored ${range}`;
              return (
                <i
                  key={place}
                  class={`series-${place}`}
                  role="img"
                  aria-label={label}
                  title={label}
                  style={{ height: `${(100 * share(run, count)) / (tallest || 1)}%` }}
                >
                  {runs.length === 1 && count > 0 && <span>{whole(count)}</span>}
                </i>
              );
            })}
          </div>
        ))}
      </div>
      <div class="card-head muted">
        <small>0</small>
        <small>0.5</small>
        <small>1</small>
      </div>
    </Card>
  );
}

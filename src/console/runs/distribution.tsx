import type { VNode } from "preact";
import type { RunSummary } from "../../client/index.ts";
import { counted, whole } from "../format.ts";
import { useRoute } from "../navigation.ts";
import { Card } from "../ui/layout.tsx";
import { BINS, binIn, describeBin } from "./filter.ts";
import { nameOf } from "./parts.tsx";

/** Heights are shares of each run, so that runs of different lengths can stand side by side. */
export function Distribution({ runs, onPick }: { runs: RunSummary[]; onPick?(bin: number): void }): VNode {
  const picked = binIn(useRoute().query);
  const share = (run: RunSummary, count: number): number => count / Math.max(1, run.count);
  const tallest = Math.max(...runs.flatMap((run) => run.score_histogram.map((count) => share(run, count))));

  function bar(run: RunSummary, series: number, bin: number): VNode {
    const count = run.score_histogram[bin] ?? 0;
    const label = `${nameOf(run)}: ${counted(count, "episode")} scored ${describeBin(bin)}`;
    const shared = { class: `series-${series}`, title: label };
    const fill = (
      <i style={{ height: `${(100 * share(run, count)) / (tallest || 1)}%` }}>
        {runs.length === 1 && count > 0 && <span>{whole(count)}</span>}
      </i>
    );
    return onPick && count > 0 ? (
      <button
        key={series}
        type="button"
        {...shared}
        aria-label={label}
        aria-pressed={bin === picked}
        onClick={() => onPick(bin)}
      >
        {fill}
      </button>
    ) : (
      <b key={series} role="img" {...shared} aria-label={label}>
        {fill}
      </b>
    );
  }

  return (
    <Card title="Score distribution" aside={onPick && <small>A bar leads to its episodes</small>}>
      <div class="histogram">
        {Array.from({ length: BINS }, (_, bin) => (
          <div key={bin}>{runs.map((run, series) => bar(run, series, bin))}</div>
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

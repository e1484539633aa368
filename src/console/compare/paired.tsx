import type { VNode } from "preact";
import { pValue, SIGNIFICANCE, verdictOf } from "../../client/figures.ts";
import type { Comparison, PairedFigures } from "../../client/index.ts";
import { counted, decimal, signed, whole } from "../format.ts";
import { sortedEntries } from "../runs/parts.tsx";
import { Card, type Column, Stat, Table } from "../ui/layout.tsx";

const TONES = { better: "good", worse: "bad" };

function toneFor(figures: PairedFigures, threshold?: number): string {
  const verdict = verdictOf(figures, threshold);
  return verdict ? TONES[verdict] : "";
}

function signedInterval({ ci95 }: PairedFigures): string {
  return ci95 ? `${signed(ci95[0])} to ${signed(ci95[1])}` : "–";
}

/** The difference and its interval on the scale from −1 to 1, with no difference in the middle. */
function Whisker({ figures: { difference, ci95 }, tone }: { figures: PairedFigures; tone: string }): VNode {
  const at = (value: number): string => `${50 + 50 * value}%`;
  return (
    <span class={`difference ${tone}`}>
      {ci95 && <i style={{ left: at(ci95[0]), right: at(-ci95[1]) }} />}
      {difference !== null && <b style={{ left: at(difference) }} />}
    </span>
  );
}

export function Paired({ comparison }: { comparison: Comparison }): VNode {
  const { pairs, mean_a, mean_b, difference, p_value, wins, losses, ties } = comparison;
  const [verdict, tone] = [verdictOf(comparison), toneFor(comparison)];
  if (pairs === 0) {
    return (
      <Card title="Paired difference">
        <h3 class="large">Nothing can be paired</h3>
      </Card>
    );
  }
  return (
    <Card title="Paired difference">
      <h3 class={`large ${tone}`}>{verdict ? `B is ${verdict} than A` : "No difference is shown"}</h3>
      <div class="stats bare roomy">
        <Stat name="B less A" value={signed(difference)} note={`95%: ${signedInterval(comparison)}`} />
        <Stat name="p-value" value={pValue(p_value)} note="Paired permutation test" />
        <Stat
          name="Items in both"
          value={whole(pairs)}
          note={`A scores ${decimal(mean_a)}, B ${decimal(mean_b)}`}
        />
        <Stat name="B wins" value={whole(wins)} note={`loses ${whole(losses)}, ties ${whole(ties)}`} />
      </div>
      <div>
        <Whisker figures={comparison} tone={tone} />
        <div class="card-head">
          <small>−1: A is better</small>
          <small>B is better: +1</small>
        </div>
      </div>
      <small>
        A difference is shown where p is under {SIGNIFICANCE}. The interval is more cautious than the test,
        and says how large a difference could have gone unseen.
      </small>
    </Card>
  );
}

export function PairedByTask({ comparison }: { comparison: Comparison }): VNode | null {
  const rows = sortedEntries(comparison.by_task);
  if (rows.length < 2) return null;
  // Each further task is one more chance of a false alarm.
  const threshold = SIGNIFICANCE / rows.length;
  const columns: Column<[string, PairedFigures]>[] = [
    { name: "Task", wraps: true, cell: ([task]) => task },
    {
      name: "B less A",
      cell: ([, figures]) => (
        <span class={toneFor(figures, threshold)}>
          {signed(figures.difference)} {verdictOf(figures, threshold)}
        </span>
      ),
    },
    {
      name: "From −1 to 1",
      cell: ([, figures]) => <Whisker figures={figures} tone={toneFor(figures, threshold)} />,
    },
    { name: "95% interval", numeric: true, cell: ([, figures]) => signedInterval(figures) },
    { name: "p-value", numeric: true, cell: ([, { p_value }]) => pValue(p_value) },
    { name: "A", numeric: true, cell: ([, { mean_a }]) => decimal(mean_a) },
    { name: "B", numeric: true, cell: ([, { mean_b }]) => decimal(mean_b) },
    { name: "Items", numeric: true, cell: ([, { pairs }]) => whole(pairs) },
  ];
  return (
    <Card title="Difference by task">
      <Table columns={columns} rows={rows} />
      <small>
        With {counted(rows.length, "task")}, one is marked where p is under {SIGNIFICANCE} / {rows.length}.
      </small>
    </Card>
  );
}

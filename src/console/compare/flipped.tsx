import type { VNode } from "preact";
import type { Comparison, FlippedItem } from "../../client/index.ts";
import { decimal, signed, toneOf, whole } from "../format.ts";
import { setQuery, useAddress } from "../navigation.ts";
import { Chips } from "../ui/controls.tsx";
import { Card, type Column, Empty, Table } from "../ui/layout.tsx";
import { Attempts } from "./attempts.tsx";

export function Flipped({
  comparison,
  a,
  b,
}: {
  comparison: Comparison;
  a: string;
  b: string;
}): VNode | null {
  const { flipped, wins, losses } = comparison;
  const kinds = losses > 0 ? (["losses", "wins"] as const) : (["wins", "losses"] as const);
  const [kind] = useAddress("flips", kinds);
  // An episode's number in run A names its item, where an id may repeat across banks.
  const [number, setNumber] = useAddress("item");
  if (flipped.length === 0) return null;
  const rows = flipped.filter(({ difference }) => difference > 0 === (kind === "wins"));
  const chosen = rows.find((row) => String(row.a.number) === number) ?? rows[0];
  const columns: Column<FlippedItem>[] = [
    {
      name: "Item",
      wraps: true,
      cell: (row) => (
        <button
          type="button"
          class="link"
          aria-pressed={row === chosen}
          onClick={() => setNumber(String(row.a.number))}
        >
          {row.item_id}
        </button>
      ),
    },
    { name: "Task", cell: ({ task_id }) => task_id },
    { name: "A", numeric: true, cell: (row) => decimal(row.a.score) },
    { name: "B", numeric: true, cell: (row) => decimal(row.b.score) },
    {
      name: "B less A",
      numeric: true,
      cell: ({ difference }) => <span class={toneOf(difference)}>{signed(difference)}</span>,
    },
  ];
  const counts = { wins, losses };
  return (
    <Card
      title="Items that flipped"
      aside={
        <Chips
          look="tabs"
          label="Which way"
          options={["losses", "wins"] as const}
          nameOf={(way) => `B ${way === "wins" ? "wins" : "loses"} ${whole(counts[way])}`}
          value={kind}
          onChange={(flips) => setQuery({ flips, item: undefined })}
        />
      }
    >
      {chosen ? (
        <>
          <div class="capped short">
            <Table columns={columns} rows={rows} />
          </div>
          {rows.length < counts[kind] && <small>These are the {rows.length} largest.</small>}
          <Attempts key={`${a} ${b} ${chosen.a.number}`} item={chosen} a={a} b={b} />
        </>
      ) : (
        <Empty title={`B has no ${kind}`} />
      )}
    </Card>
  );
}

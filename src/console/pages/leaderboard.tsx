import type { VNode } from "preact";
import { claimed, dollars, rankedInterval, rankOf, tokens } from "../../client/figures.ts";
import type { Leaderboard, Usage } from "../../client/index.ts";
import { interval, moment, whole } from "../format.ts";
import { useWatch } from "../loading.ts";
import { useAddress } from "../navigation.ts";
import { EnvironmentFilter, RunLink, ScoreBar, Settings } from "../runs/parts.tsx";
import { useSession } from "../session.ts";
import { Chips } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Fresh } from "../ui/states.tsx";
import { COSTS, CostChart, costOf, type Entry } from "./cost-chart.tsx";

type Board = Leaderboard["boards"][number];

function spent(figure: (usage: Usage | null) => string): Column<Entry>["cell"] {
  return ({ usage, claimed_usage }) => claimed(figure(usage ?? claimed_usage), usage === null);
}

const COLUMNS: Column<Entry>[] = [
  { name: "Rank", cell: (entry) => <b>{rankOf(entry)}</b> },
  { name: "Run", wraps: true, cell: (entry) => <RunLink run={entry} /> },
  {
    name: "Score",
    cell: (entry) => <ScoreBar figures={{ mean_score: entry.ranked_score, ci95: rankedInterval(entry) }} />,
  },
  { name: "95% interval", numeric: true, cell: (entry) => interval(rankedInterval(entry)) },
  { name: "Cost", numeric: true, cell: spent(dollars) },
  { name: "Tokens", numeric: true, cell: spent(tokens) },
  { name: "Finished", numeric: true, cell: ({ finished }) => whole(finished) },
  { name: "Abandoned", numeric: true, cell: ({ abandoned }) => whole(abandoned) },
  { name: "Faults", numeric: true, cell: ({ failed }) => whole(failed) },
  { name: "Started", numeric: true, cell: ({ created_at }) => moment(created_at) },
];

function Ranking({ board: { settings, entries }, title }: { board: Board; title: string }): VNode {
  const [wanted, setCost] = useAddress("cost", COSTS);
  const known = COSTS.filter((kind) => entries.some((entry) => costOf(entry, kind) !== undefined));
  const cost = known.includes(wanted) ? wanted : known[0];
  return (
    <Card title={title} aside={<Settings values={settings} />}>
      <Table columns={COLUMNS} rows={entries} />
      {cost && (
        <>
          <div class="card-head">
            <h3>Score against cost</h3>
            {known.length > 1 && (
              <Chips look="tabs" label="Cost in" options={known} value={cost} onChange={setCost} />
            )}
          </div>
          <CostChart entries={entries} cost={cost} />
        </>
      )}
    </Card>
  );
}

function titleOf(board: Board, boards: Board[]): string {
  const ofEnvironment = boards.filter(({ env }) => env === board.env);
  return ofEnvironment.length > 1 ? `${board.env}, board ${ofEnvironment.indexOf(board) + 1}` : board.env;
}

export function LeaderboardPage(): VNode {
  const { client } = useSession();
  const env = useAddress("env")[0] || undefined;
  const loading = useWatch(() => client.leaderboard(env), [env]);
  return (
    <>
      <Heading title="Leaderboard" actions={<EnvironmentFilter />}>
        Complete sealed runs, ranked among those with the same settings. In brackets: the ranks that the
        intervals allow.
      </Heading>
      <Fresh from={loading}>
        {({ boards }) =>
          boards.length === 0 ? (
            <Empty title="No sealed run is complete yet">
              <p>
                Start a sealed evaluation, or make a run with <code>sealed: true</code>. The server then picks
                every item, and the run is ranked here once the last one ends.
              </p>
            </Empty>
          ) : (
            boards.map((board, index) => <Ranking key={index} board={board} title={titleOf(board, boards)} />)
          )
        }
      </Fresh>
    </>
  );
}

import type { VNode } from "preact";
import { rankedInterval } from "../../client/figures.ts";
import type { Leaderboard } from "../../client/index.ts";
import { decimal, interval, moment, whole } from "../format.ts";
import { useLoad } from "../loading.ts";
import { EnvironmentFilter, RunLink, ScoreBar, Settings } from "../runs/parts.tsx";
import { useSession } from "../session.ts";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";

type Entry = Leaderboard["boards"][number]["entries"][number];

const COLUMNS: Column<Entry>[] = [
  { name: "Rank", cell: ({ rank }) => <b>{rank}</b> },
  { name: "Run", cell: (entry) => <RunLink run={entry} /> },
  {
    name: "Score",
    cell: (entry) => (
      <ScoreBar figures={{ ...entry, mean_score: entry.ranked_score, ci95: rankedInterval(entry) }} />
    ),
  },
  { name: "95% interval", numeric: true, cell: (entry) => interval(rankedInterval(entry)) },
  { name: "Return", numeric: true, cell: ({ mean_return }) => decimal(mean_return) },
  { name: "Finished", numeric: true, cell: ({ finished }) => whole(finished) },
  { name: "Abandoned", numeric: true, cell: ({ abandoned }) => whole(abandoned) },
  { name: "Failed", numeric: true, cell: ({ failed }) => whole(failed) },
  { name: "Started", numeric: true, cell: ({ created_at }) => moment(created_at) },
];

export function LeaderboardPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const env = query.get("env") ?? undefined;
  const loading = useLoad(() => client.leaderboard(env), [env]);
  return (
    <>
      <Heading title="Leaderboard" actions={<EnvironmentFilter value={env} />}>
        Complete sealed runs, ranked only against runs with the same settings.
      </Heading>
      <Loaded from={loading}>
        {({ boards }) =>
          boards.length === 0 ? (
            <Empty title="No sealed run is complete yet">
              <p>
                Make a run with <code>sealed: true</code> and a number of <code>episodes</code>. The server
                then picks every item, and the run is ranked here once the last one ends.
              </p>
            </Empty>
          ) : (
            boards.map((board, place) => (
              <Card key={place} title={board.env} aside={<Settings values={board.settings} />}>
                <Table columns={COLUMNS} rows={board.entries} />
              </Card>
            ))
          )
        }
      </Loaded>
    </>
  );
}

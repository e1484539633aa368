import type { VNode } from "preact";
import { dollars, tokens } from "../../client/figures.ts";
import type { Evaluation } from "../../client/index.ts";
import { moment } from "../format.ts";
import { useWatch } from "../loading.ts";
import { link } from "../navigation.ts";
import { useIsAdmin, useSession } from "../session.ts";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Pager, useCursor } from "../ui/pager.tsx";
import { Fresh } from "../ui/states.tsx";
import { isRunning, Progress, playerOf, Status, spentBy, titleOf } from "./parts.tsx";

const COLUMNS: Column<Evaluation>[] = [
  {
    name: "Evaluation",
    wraps: true,
    cell: (evaluation) => (
      <>
        <a href={link(["evaluations", evaluation.evaluation_id])}>{titleOf(evaluation)}</a>
        {evaluation.name && <small>{playerOf(evaluation)}</small>}
      </>
    ),
  },
  { name: "Status", cell: (evaluation) => <Status evaluation={evaluation} /> },
  {
    name: "Episodes",
    cell: ({ progress }) => <Progress done={progress.ended} episodes={progress.episodes} />,
  },
  { name: "Suite", wraps: true, cell: ({ suite }) => [...new Set(suite.map(({ env }) => env))].join(", ") },
  { name: "Cost", numeric: true, cell: (evaluation) => dollars(spentBy(evaluation)) },
  { name: "Tokens", numeric: true, cell: (evaluation) => tokens(spentBy(evaluation)) },
  { name: "Started", numeric: true, cell: ({ created_at }) => moment(created_at) },
];

export function EvaluationsPage(): VNode {
  const { client } = useSession();
  const isAdmin = useIsAdmin();
  const cursor = useCursor();
  const page = useWatch(
    () => client.evaluations({ cursor }),
    [cursor],
    ({ evaluations }) => evaluations.some(isRunning),
  );
  return (
    <>
      <Heading
        title="Evaluations"
        actions={
          isAdmin && (
            <a class="button primary" href={link(["evaluations", "new"])}>
              Start an evaluation
            </a>
          )
        }
      >
        The server plays a model, or a built-in policy, through a suite of environments.
      </Heading>
      <Fresh from={page}>
        {({ evaluations }) =>
          evaluations.length > 0 || cursor !== undefined ? (
            <Card title="Newest first" aside={<Pager from={page} />}>
              <Table columns={COLUMNS} rows={evaluations} />
            </Card>
          ) : (
            <Empty title="No evaluations yet">
              <p>A built-in policy needs no model, so it is a quick way to see one.</p>
            </Empty>
          )
        }
      </Fresh>
    </>
  );
}

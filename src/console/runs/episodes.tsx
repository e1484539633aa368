import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EpisodeFilter, RunEpisode, RunSummary } from "../../client/index.ts";
import { decimal, moment, signed, whole } from "../format.ts";
import { useLoad, useWork } from "../loading.ts";
import { link, setQuery, wholeNumber } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button, Form, Pager, Select, TextInput } from "../ui/controls.tsx";
import { Badge, Card, type Column, Empty, Table } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/states.tsx";

const PAGE_EPISODES = 25;
const STATUSES = ["finished", "abandoned", "failed"] as const;

function columnsFor(runId: string): Column<RunEpisode>[] {
  return [
    {
      name: "Episode",
      cell: ({ number }) => <a href={link(["runs", runId, "episodes", number])}>#{number}</a>,
    },
    { name: "Score", cell: ({ score }) => decimal(score) },
    { name: "Return", cell: (episode) => signed(episode.return) },
    { name: "Task", cell: ({ task_id }) => task_id },
    {
      name: "Outcome",
      cell: ({ status, passed }) =>
        status === "finished" ? (
          <Badge tone={passed ? "good" : ""}>{passed ? "passed" : "not passed"}</Badge>
        ) : (
          <Badge tone={status === "failed" ? "bad" : "warn"}>{status}</Badge>
        ),
    },
    { name: "Tags", cell: ({ tags }) => tags.map((tag, place) => <Badge key={place}>{tag}</Badge>) },
    { name: "Steps", numeric: true, cell: ({ step_count }) => whole(step_count) },
    { name: "Ended", numeric: true, cell: ({ ended_at }) => moment(ended_at) },
  ];
}

export function filterBy(changes: Record<string, string>): void {
  setQuery({ ...changes, cursor: undefined });
}

/** A run's summary lists only its first tags, so past those a tag is typed. */
function TagFilter({ run, tag = "" }: { run: RunSummary; tag?: string }): VNode {
  const [typed, setTyped] = useState(tag);
  if (run.more_tags) {
    return (
      <Form inline submit="Filter" onSubmit={() => filterBy({ tag: typed })}>
        <TextInput label="Tag" value={typed} onChange={setTyped} />
      </Form>
    );
  }
  const options = [...new Set([...Object.keys(run.by_tag), tag])].filter(Boolean);
  return (
    <Select
      label="Tag"
      blank="All"
      options={options}
      value={tag}
      onChange={(next) => filterBy({ tag: next })}
    />
  );
}

export function Episodes({ run, query }: { run: RunSummary; query: URLSearchParams }): VNode {
  const { client } = useSession();
  const exporting = useWork();
  const filter: EpisodeFilter = {
    task_id: query.get("task") ?? undefined,
    tag: query.get("tag") ?? undefined,
    status: STATUSES.find((status) => status === query.get("status")),
  };
  const order = query.get("order") === "asc" ? "asc" : "desc";
  const cursor = wholeNumber(query.get("cursor"));
  const ended = run.finished + run.abandoned + run.failed;
  const page = useLoad(
    () => client.runEpisodes(run.run_id, { ...filter, order, cursor, limit: PAGE_EPISODES }),
    [query.toString(), ended],
  );

  async function download(): Promise<void> {
    const lines: string[] = [];
    for await (const episode of client.exportRun(run.run_id, filter))
      lines.push(`${JSON.stringify(episode)}\n`);
    const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
    Object.assign(document.createElement("a"), { href, download: `${run.run_id}.jsonl` }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <Card
      title="Episodes"
      aside={
        page.data && (
          <Button onClick={() => exporting.run(download)}>
            {exporting.busy ? "Exporting…" : "Export as JSON Lines"}
          </Button>
        )
      }
    >
      <Problem error={exporting.error} />
      <Loaded from={page}>
        {({ episodes, next_cursor }) => (
          <>
            <div class="fields">
              <Select
                label="Task"
                blank="All"
                options={Object.keys(run.by_task)}
                value={filter.task_id}
                onChange={(task) => filterBy({ task })}
              />
              <Select
                label="Status"
                blank="All"
                options={STATUSES}
                value={filter.status}
                onChange={(status) => filterBy({ status })}
              />
              <TagFilter run={run} tag={filter.tag} />
              <Select
                label="Order"
                options={["desc", "asc"]}
                nameOf={(way) => (way === "desc" ? "Newest first" : "Oldest first")}
                value={order}
                onChange={(way) => filterBy({ order: way })}
              />
            </div>
            {episodes.length > 0 ? (
              <Table columns={columnsFor(run.run_id)} rows={episodes} />
            ) : (
              <Empty title={ended > 0 ? "No episode matches these filters" : "No episode has ended yet"} />
            )}
            <Pager cursor={cursor} next={next_cursor} onChange={(next) => setQuery({ cursor: next })} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

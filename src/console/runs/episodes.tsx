import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { tokens } from "../../client/figures.ts";
import type { RunEpisode, RunSummary } from "../../client/index.ts";
import { decimal, moment, signed, whole } from "../format.ts";
import { useLoad, useWork } from "../loading.ts";
import { link, useRoute } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { downloadLines } from "../ui/download.ts";
import { Badge, Card, type Column, Empty, Table } from "../ui/layout.tsx";
import { Pager, useCursor } from "../ui/pager.tsx";
import { Fresh, Problem, Warnings } from "../ui/states.tsx";
import { binIn, describeBin, filterIn, goToEpisodes, ignoredIn, isFiltered, showEpisodes } from "./filter.ts";
import { FilterBar } from "./filter-bar.tsx";
import { endedCount } from "./parts.tsx";

const PAGE_EPISODES = 25;

function Outcome({ status, passed, unreadable, cut_off, context_overflow, unfollowed }: RunEpisode): VNode {
  const troubles = [
    status === "abandoned" && (unfollowed ? "not followed" : "abandoned"),
    unreadable && `${whole(unreadable)} unreadable`,
    cut_off && `${whole(cut_off)} cut off`,
    context_overflow && "context full",
  ].filter((trouble) => typeof trouble === "string");
  return (
    <>
      {status === "failed" && <Badge tone="bad">server or endpoint fault</Badge>}
      {status === "finished" && <Badge tone={passed ? "good" : ""}>{passed ? "passed" : "not passed"}</Badge>}
      {troubles.map((trouble) => (
        <Badge key={trouble} tone="warn">
          {trouble}
        </Badge>
      ))}
    </>
  );
}

function columnsFor({ run_id, by_level, by_tag, usage, reset }: RunSummary): Column<RunEpisode>[] {
  const hasAny = (slices: object): boolean => Object.keys(slices).length > 0;
  const columns: (Column<RunEpisode> | false)[] = [
    {
      name: "Episode",
      cell: ({ number }) => <a href={link(["runs", run_id, "episodes", number])}>#{number}</a>,
    },
    { name: "Score", cell: ({ score }) => decimal(score) },
    { name: "Outcome", cell: (episode) => <Outcome {...episode} /> },
    { name: "Return", cell: (episode) => signed(episode.return) },
    reset.bank !== undefined && { name: "Item", cell: ({ item_id }) => item_id },
    { name: "Task", cell: ({ task_id }) => task_id },
    hasAny(by_level) && { name: "Level", cell: ({ level }) => level },
    hasAny(by_tag) && {
      name: "Tags",
      wraps: true,
      cell: ({ tags }) => tags.map((tag, index) => <Badge key={index}>{tag}</Badge>),
    },
    { name: "Steps", numeric: true, cell: ({ step_count }) => whole(step_count) },
    usage !== null && { name: "Tokens", numeric: true, cell: (episode) => tokens(episode.usage) },
    { name: "Ended", numeric: true, cell: ({ ended_at }) => moment(ended_at) },
  ];
  return columns.filter((column) => column !== false);
}

export function Episodes({ run }: { run: RunSummary }): VNode {
  const { client } = useSession();
  const { query } = useRoute();
  const exporting = useWork();
  const [filter, bin, cursor, ended] = [filterIn(query), binIn(query), useCursor(), endedCount(run)];
  const page = useLoad(
    () => client.runEpisodes(run.run_id, { ...filter, cursor, limit: PAGE_EPISODES }),
    [JSON.stringify(filter), cursor],
  );
  const listedAt = useRef(ended);
  useEffect(() => {
    if (listedAt.current !== ended) page.reload();
    listedAt.current = ended;
  }, [ended]);
  // A link with filters, or Back from an episode, is about the list and not the charts above it.
  const opensAtList = useRef(isFiltered(query) || query.has("order") || cursor !== undefined).current;
  const hasList = page.data !== undefined;
  useEffect(() => {
    if (opensAtList && hasList) goToEpisodes();
  }, [hasList]);
  const download = (): Promise<void> => downloadLines(run.run_id, client.exportRun(run.run_id, filter));

  return (
    <div id="episodes" class="landing" tabIndex={-1}>
      <Card
        title="Episodes"
        aside={
          hasList && (
            <Button onClick={() => exporting.run(download)}>
              {exporting.busy ? "Exporting…" : `Export ${isFiltered(query) ? "these" : "all"} as JSON Lines`}
            </Button>
          )
        }
      >
        <Problem error={exporting.error} />
        <Warnings
          title="The list and the export ignore these parts of the address"
          lines={ignoredIn(query)}
        />
        {(hasList || isFiltered(query)) && <FilterBar run={run} />}
        <div class="card-head">
          <div class="row">
            {bin !== undefined && <Badge>Scores of {describeBin(bin)}</Badge>}
            {isFiltered(query) && (
              <Button look="link" onClick={() => showEpisodes({})}>
                Clear the filters
              </Button>
            )}
          </div>
          <Pager from={page} />
        </div>
        <Fresh from={page}>
          {({ episodes }) =>
            episodes.length > 0 ? (
              <Table columns={columnsFor(run)} rows={episodes} />
            ) : (
              <Empty title={ended > 0 ? "No episode matches these filters" : "No episode has ended yet"} />
            )
          }
        </Fresh>
      </Card>
    </div>
  );
}

import type { VNode } from "preact";
import { shortId } from "../../client/figures.ts";
import type { Figures, RunSummary } from "../../client/index.ts";
import { counted, decimal, interval, moment, summary, whole, words } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link, setQuery, useAddress } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Select } from "../ui/controls.tsx";
import { Badge } from "../ui/layout.tsx";

type Named = Pick<RunSummary, "run_id" | "name" | "model">;

/** What a run plays unless it says otherwise. */
const RESET_DEFAULTS = { split: "train", rules: "strict" };
const BY_NUMBER = new Intl.Collator("en", { numeric: true });

export function nameOf({ run_id, name, model }: Named): string {
  return name ?? model ?? shortId(run_id);
}

/** What a run plays in its environment, if not the default. */
export function playedIn({ reset: { task_id, level, bank, rules }, tasks }: RunSummary): string {
  return [
    task_id,
    tasks?.join(", "),
    level && `level ${level}`,
    bank && `bank ${bank}`,
    rules === "reference" && "reference rules",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Enough to tell apart runs of the same name. */
export function describeRun(run: RunSummary): string {
  const names = new Set([nameOf(run), run.model ?? nameOf(run)]);
  return [
    ...names,
    run.env,
    playedIn(run),
    moment(run.created_at),
    counted(endedCount(run), "episode"),
    shortId(run.run_id),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function endedCount({ finished, abandoned, failed }: RunSummary): number {
  return finished + abandoned + failed;
}

/** By name, with epoch-2 before epoch-10. */
export function sortedEntries<Value>(record: Record<string, Value>): [string, Value][] {
  return Object.entries(record).sort(([a], [b]) => BY_NUMBER.compare(a, b));
}

/** The mean with the abandoned episodes, if the run's own leaves some out. */
export function scoreWithAbandoned(run: RunSummary): number | null {
  return run.finished + run.abandoned > run.count ? run.with_abandoned.mean_score : null;
}

export function isLive({ status }: RunSummary): boolean {
  return status === "open" || status === "closing";
}

export function RunLink({ run }: { run: Named }): VNode {
  return (
    <>
      <a href={link(["runs", run.run_id])}>{nameOf(run)}</a>
      {run.name && run.model && <small>{run.model}</small>}
    </>
  );
}

export function RunStatus({ run }: { run: RunSummary }): VNode {
  return (
    <>
      <Badge tone={isLive(run) ? "live" : ""}>{run.status}</Badge> {run.sealed && <Badge>sealed</Badge>}{" "}
      {run.abandoned > 0 && <Badge tone="warn">{whole(run.abandoned)} abandoned</Badge>}
    </>
  );
}

/** A mean score on the scale from 0 to 1, with its interval as a whisker. */
export function ScoreBar({ figures }: { figures: Pick<Figures, "mean_score" | "ci95"> }): VNode {
  const { mean_score, ci95 } = figures;
  return (
    <span class="score" title={`95% interval: ${interval(ci95)}`}>
      {decimal(mean_score)}
      <span class="track">
        <i style={{ width: `${100 * (mean_score ?? 0)}%` }} />
        {ci95 && <b style={{ left: `${100 * ci95[0]}%`, width: `${100 * (ci95[1] - ci95[0])}%` }} />}
      </span>
    </span>
  );
}

export function RunScore({ run }: { run: RunSummary }): VNode {
  const withAbandoned = scoreWithAbandoned(run);
  return (
    <>
      <ScoreBar figures={run} />
      {withAbandoned !== null && <small class="warn">{decimal(withAbandoned)} with the abandoned</small>}
    </>
  );
}

export function Settings({ values }: { values: Record<string, unknown> }): VNode {
  const badges = (from: Record<string, unknown>): VNode[] =>
    Object.entries(from).flatMap(([name, value]) => {
      if (value == null || value === false) return [];
      if (name === "reset" || name === "sampling") return badges(value as Record<string, unknown>);
      return [
        <Badge key={name}>
          <span class="muted">{words(name)}</span>{" "}
          {value !== true &&
            (Array.isArray(value) ? value.map((part) => summary(part)).join(", ") : summary(value))}
        </Badge>,
      ];
    });
  return <>{badges(values)}</>;
}

export function RunSettings({ run }: { run: RunSummary }): VNode {
  const { model, reset, tasks, epochs, sampling } = run;
  return (
    <Settings
      values={{
        model,
        reset: { ...RESET_DEFAULTS, ...reset },
        tasks,
        epochs: epochs > 1 && epochs,
        sampling,
      }}
    />
  );
}

export function EnvironmentFilter(): VNode {
  const [value] = useAddress("env");
  const { client } = useSession();
  const { data = [] } = useLoad(() => client.environments(), []);
  return (
    <Select
      label="Environment"
      blank="All"
      options={data.map(({ id }) => id)}
      value={value}
      onChange={(env) => setQuery({ env, cursor: undefined })}
    />
  );
}

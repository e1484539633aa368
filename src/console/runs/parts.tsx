import type { VNode } from "preact";
import type { Figures, RunSummary } from "../../client/index.ts";
import { decimal, interval, summary, words } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link, setQuery } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Select } from "../ui/controls.tsx";
import { Badge } from "../ui/layout.tsx";

type Named = Pick<RunSummary, "run_id" | "name" | "model">;

const SHORT_ID_CHARS = 12;

export function nameOf({ run_id, name, model }: Named): string {
  return name ?? model ?? run_id.slice(0, SHORT_ID_CHARS);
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
      <Badge tone={isLive(run) ? "live" : ""}>{run.status}</Badge> {run.sealed && <Badge>sealed</Badge>}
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

export function Settings({ values }: { values: Record<string, unknown> }): VNode {
  const badges = (from: Record<string, unknown>): VNode[] =>
    Object.entries(from).flatMap(([name, value]) => {
      if (value == null) return [];
      if (name === "reset") return badges(value as Record<string, unknown>);
      return [
        <Badge key={name}>
          <span class="muted">{words(name)}</span> {summary(value)}
        </Badge>,
      ];
    });
  return <>{badges(values)}</>;
}

export function EnvironmentFilter({ value }: { value: string | undefined }): VNode {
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

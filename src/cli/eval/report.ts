import { describeLevel50 } from "../../client/figures.ts";
import type { Figures, RunSummary } from "../../client/index.ts";
import type { Usage } from "../../core/outside/calls.ts";
import { decimal, interval, table } from "../terminal.ts";

const HEADER = ["Task", "Episodes", "Score", "95% interval", "Return", "95% interval", "Passed"];
const MAX_ERRORS_SHOWN = 5;

function rowOf([task, figures]: [string, Figures]): (string | number)[] {
  const { count, mean_score, ci95, mean_return, return_ci95, pass_rate } = figures;
  const passed = pass_rate === null ? "-" : `${Math.round(pass_rate * 100)}%`;
  return [
    task,
    count,
    decimal(mean_score),
    interval(ci95),
    decimal(mean_return),
    interval(return_ci95),
    passed,
  ];
}

function titleOf({ env, model, sealed, reset, epochs }: RunSummary): string {
  const items = reset.bank ? `bank ${reset.bank}` : `${reset.split ?? "train"} split`;
  const seed = reset.seed === undefined ? undefined : `seed ${reset.seed}`;
  return [
    env,
    model,
    `${reset.rules ?? "strict"} rules`,
    reset.level && `level ${reset.level}`,
    items,
    sealed ? "sealed" : seed,
    epochs > 1 && `${epochs} epochs`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeRun(summary: RunSummary): string {
  const { run_id, finished, pending, abandoned, failed } = summary;
  const tasks = Object.entries(summary.by_task);
  const rows: [string, Figures][] = tasks.length === 1 ? tasks : [...tasks, ["all", summary]];
  const levels = Object.entries(summary.by_level ?? {});
  const metrics = Object.entries(summary.metrics).flatMap(([name, value]) =>
    typeof value === "number" ? [[name, Number.isInteger(value) ? value : decimal(value)]] : [],
  );
  const others = Object.entries({ pending, abandoned, failed }).filter(([, count]) => count > 0);
  const counts = [["finished", finished], ...others].map(([status, count]) => `${count} ${status}`);
  return [
    titleOf(summary),
    table(HEADER, rows.map(rowOf)),
    ...(levels.length > 1 ? [table(["Level", ...HEADER.slice(1)], levels.map(rowOf))] : []),
    ...(summary.level_50 ? [describeLevel50(summary.level_50)] : []),
    ...(!summary.level_50 && levels.length > 1
      ? ["These episodes cannot place level_50: play more, or other levels"]
      : []),
    ...(metrics.length > 0 ? [table(["Metric", "Value"], metrics)] : []),
    `${run_id}: ${counts.join(", ")}`,
  ].join("\n\n");
}

export function describeUsage(usage: Usage | null): string {
  if (!usage) return "no usage reported";
  const { input_tokens, output_tokens, reasoning_tokens, usd } = usage;
  const reasoning = reasoning_tokens > 0 ? ` (${reasoning_tokens} reasoning)` : "";
  return `${input_tokens} tokens in and ${output_tokens} out${reasoning}${usd ? `, $${usd.toFixed(4)}` : ""}`;
}

export function describeErrors(errors: [message: string, count: number][]): string[] {
  const lines = [...errors].sort(([, a], [, b]) => b - a).map(([message, count]) => `${count} × ${message}`);
  const hidden = lines.splice(MAX_ERRORS_SHOWN).length;
  return hidden > 0 ? [...lines, `and ${hidden} other messages`] : lines;
}

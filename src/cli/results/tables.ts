import {
  claimed,
  dollars,
  labelOf,
  percent,
  pValue,
  signed,
  type Table,
  tokens,
} from "../../client/figures.ts";
import type { Figures, PairedFigures, RunSummary } from "../../client/index.ts";
import { decimal, interval } from "../terminal.ts";

/** Leaves out the columns that no row has a figure for. */
function withoutEmptyColumns({ header, rows }: Table): Table {
  const kept = (_: string, column: number): boolean => rows.some((row) => row[column] !== "-");
  return { header: header.filter(kept), rows: rows.map((row) => row.filter(kept)) };
}

/** The environment, with what tells this run from another of the same one. */
export function subjectLabel({ env, reset: { task_id, level, bank, rules } }: RunSummary): string {
  const parts = [
    env,
    task_id,
    level !== undefined && `level ${level}`,
    bank,
    rules === "reference" && "reference rules",
  ];
  return parts.filter(Boolean).join(", ");
}

function episodesOf({ count, items }: Figures): string {
  return count === items ? `${count}` : `${count} on ${items} items`;
}

export function overviewTable(runs: RunSummary[]): Table {
  const columns: Record<string, (run: RunSummary) => string> = {
    Environment: subjectLabel,
    Run: labelOf,
    Score: (run) => decimal(run.mean_score),
    "95% interval": (run) => interval(run.ci95),
    Passed: (run) => percent(run.pass_rate),
    Episodes: episodesOf,
    Turns: (run) => run.mean_turns?.toFixed(1) ?? "-",
    Unreadable: (run) => percent(run.unreadable_share),
    "Cut off": (run) => percent(run.cut_off_share),
    Tokens: (run) => claimed(tokens(run.usage), run.usage_claimed),
    Cost: (run) => claimed(dollars(run.usage), run.usage_claimed),
    "Judges' cost": (run) => dollars(run.judge_usage),
  };
  const rows = runs.map((run) => Object.values(columns).map((cellOf) => cellOf(run)));
  return withoutEmptyColumns({ header: Object.keys(columns), rows });
}

export function slicesTable(heading: string, slices: Record<string, Figures>): Table {
  return {
    header: [heading, "Score", "95% interval", "Passed", "Return", "Episodes"],
    rows: Object.entries(slices).map(([name, figures]) => [
      name,
      decimal(figures.mean_score),
      interval(figures.ci95),
      percent(figures.pass_rate),
      decimal(figures.mean_return),
      episodesOf(figures),
    ]),
  };
}

export function pairedTable(heading: string, named: [name: string, figures: PairedFigures][]): Table {
  return {
    header: [heading, "Pairs", "a", "b", "b − a", "95% interval", "p", "Wins", "Losses", "Ties"],
    rows: named.map(([name, figures]) => [
      name,
      `${figures.pairs}`,
      decimal(figures.mean_a),
      decimal(figures.mean_b),
      signed(figures.difference),
      interval(figures.ci95),
      pValue(figures.p_value),
      ...[figures.wins, figures.losses, figures.ties].map(String),
    ]),
  };
}

export function triesTable({ pass_at_k, pass_hat_k = {} }: RunSummary): Table {
  const ks = Object.keys({ ...pass_at_k, ...pass_hat_k });
  const rows = ks.map((k) => [k, percent(pass_at_k[k]), percent(pass_hat_k[k])]);
  return { header: ["k", "pass@k", "pass^k"], rows: ks.length > 1 ? rows : [] };
}

export function numbersTable(header: [string, string], values: Record<string, unknown> | null): Table {
  const rows = Object.entries(values ?? {}).flatMap(([name, value]) =>
    typeof value === "number" ? [[name, Number.isInteger(value) ? `${value}` : decimal(value)]] : [],
  );
  return { header, rows };
}

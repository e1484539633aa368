import { html, raw } from "hono/html";
import { labelOf, type Table, tokens } from "../../client/figures.ts";
import type { RunSummary } from "../../client/index.ts";
import { VERSION } from "../project.ts";
import { decimal } from "../terminal.ts";
import { comparisonsTable, type Report } from "./report.ts";
import { numbersTable, overviewTable, slicesTable, subjectLabel, triesTable } from "./tables.ts";

/** `html` escapes every value that is not itself made by `html`. */
type Markup = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --muted: #737d88; --series: #14a08c;
  font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; }
h2 { margin-top: 2rem; font-size: 1.15rem; }
section { margin-top: 2rem; border-top: 1px solid var(--line); break-inside: avoid; }
small, footer, th, dt, figcaption { color: var(--muted); }
footer { margin-top: 2rem; font-size: 0.85rem; }
.scroll { max-width: 100%; overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 1.1rem 0.3rem 0; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap; }
th { font-weight: 500; }
.text { text-align: left; white-space: normal; overflow-wrap: break-word; max-width: 26rem; }
.parts { display: flex; flex-wrap: wrap; gap: 1.5rem 2.5rem; align-items: start; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.1rem 1rem; }
dd { margin: 0; white-space: pre-wrap; }
figure { margin: 0; }
.scores { display: grid; grid-template-columns: fit-content(45%) 1fr max-content; gap: 0.3rem 1rem;
  align-items: center; margin: 1.5rem 0; }
.scores svg { width: 100%; height: 1.2rem; overflow: visible; }
.axis, figcaption { display: flex; justify-content: space-between; }
svg { fill: var(--series); stroke: var(--series); }
svg .track { stroke: var(--line); }`;

function table({ header, rows }: Table, textColumns = 1): Markup {
  const kind = (column: number): string => (column < textColumns ? "text" : "figure");
  const lineOf = (row: string[]): Markup =>
    html`<tr>${row.map((cell, column) => html`<td class="${kind(column)}">${cell}</td>`)}</tr>`;
  if (rows.length === 0) return html``;
  return html`<div class="scroll"><table>
    <thead><tr>${header.map((name, column) => html`<th class="${kind(column)}">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(lineOf)}</tbody></table></div>`;
}

function scoreLine(run: RunSummary): Markup {
  const { mean_score, ci95 } = run;
  const at = (score: number): string => `${(score * 100).toFixed(2)}%`;
  return html`<span>${subjectLabel(run)} <small>${labelOf(run)}</small></span>
    <svg aria-hidden="true"><line class="track" x2="100%" y1="50%" y2="50%" />
      ${ci95 && html`<line x1="${at(ci95[0])}" x2="${at(ci95[1])}" y1="50%" y2="50%" stroke-width="3" />`}
      ${mean_score !== null && html`<circle cx="${at(mean_score)}" cy="50%" r="5" />`}
    </svg><span>${decimal(mean_score)}</span>`;
}

function histogram(bins: number[]): Markup {
  const tallest = Math.max(1, ...bins);
  const bars = bins.map((count, bin) => {
    const height = Math.ceil((count / tallest) * 70);
    return html`<rect x="${bin * 20 + 1}" y="${70 - height}" width="18" height="${height}" stroke="none"><title>${count}</title></rect>`;
  });
  return html`<figure>
    <svg width="200" height="71" role="img" aria-label="Episodes by score: ${bins.join(", ")}">
      ${bars}<line class="track" x2="200" y1="70.5" y2="70.5" /></svg>
    <figcaption><span>0</span><span>Episodes by score</span><span>1</span></figcaption></figure>`;
}

function settingsList(run: RunSummary): Markup {
  const pairsOf = (fields: object | null): string =>
    Object.entries(fields ?? {})
      .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
      .join(", ");
  const { usage, level_50 } = run;
  const settings = Object.entries({
    Run: run.run_id,
    Made: `${run.created_at.slice(0, 16).replace("T", " ")} UTC, ${run.status}`,
    Environment: `${run.env}, revision ${run.revision}${run.sealed ? ", sealed" : ""}`,
    "Regrade of": run.regrade?.of,
    Options: pairsOf(run.reset),
    Sampling: pairsOf(run.sampling),
    "System message": run.system,
    [run.usage_claimed ? "Tokens, as claimed" : "Tokens"]:
      usage &&
      `${usage.input_tokens} in, ${usage.output_tokens} out, of which ${usage.reasoning_tokens} reasoning`,
    "Judges' tokens": run.judge_usage && tokens(run.judge_usage),
    "Half pass": level_50 && `${level_50.bound ?? "at"} level ${level_50.level}`,
  });
  return html`<dl>${settings.map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}

function runSection(run: RunSummary): Markup {
  return html`<section>
    <h2>${subjectLabel(run)} <small>${labelOf(run)}</small></h2>
    ${settingsList(run)}
    <div class="parts">
      ${table(slicesTable("Task", run.by_task))}${table(slicesTable("Level", run.by_level ?? {}))}
      ${histogram(run.score_histogram)}${table(triesTable(run))}
      ${table(numbersTable(["Part of the reward", "Mean"], run.reward_breakdown))}
      ${table(numbersTable(["Metric", "Value"], run.metrics))}
    </div></section>`;
}

/** One file with no script, which loads nothing. */
export async function pageOf({ title, runs, comparisons, notes }: Report): Promise<string> {
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${raw(STYLE)}</style></head>
<body>
  <h1>${title}</h1>
  <div class="scores">${runs.map(scoreLine)}
    <span></span><small class="axis"><span>0</span><span>Mean score and its 95% interval</span><span>1</span></small></div>
  ${table(overviewTable(runs), 2)}
  ${comparisons.length > 0 && html`<h2>Paired by item</h2>${table(comparisonsTable(comparisons))}`}
  ${notes.length > 0 && html`<h2>Notes</h2><ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>`}
  ${runs.map(runSection)}
  <footer>Intervals are clustered by item, and each end allows for one more item at that end of the scale. p is that
    of the two-sided paired permutation test over items, not corrected for the number of comparisons. pass@k is the
    chance that one of k tries passes, and pass^k that all do. Made by Edge Gym ${VERSION}.</footer>
</body></html>
`;
  return String(page);
}

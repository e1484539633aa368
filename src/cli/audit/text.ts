import type { AuditReport, Finding, Replay } from "../../audit/index.ts";
import { decimal, table } from "../terminal.ts";

function indented(text: string): string {
  return text.replace(/^/gm, "  ");
}

function policyTable({ policies }: AuditReport): string {
  const names = [...new Set(policies.map(({ policy }) => policy))];
  const rows = [...new Set(policies.map(({ task_id }) => task_id))].map((task) => {
    const results = policies.filter(({ task_id }) => task_id === task);
    const returns = names.map((name) => decimal(results.find(({ policy }) => policy === name)?.mean_return));
    return [task, results[0]?.episodes ?? 0, ...returns];
  });
  return `Mean returns\n${indented(table(["Task", "Items", ...names], rows))}`;
}

function checkTable({ checks }: AuditReport): string {
  const rows = checks.map(({ check, steps, items, tried }) => [check, steps, items, tried]);
  const gaps = checks.flatMap(({ check, gaps }) => gaps.map((gap) => `${check}: ${gap}`));
  const tried = `Tried\n${indented(table(["Check", "Steps", "Items", "What"], rows))}`;
  return gaps.length > 0 ? `${tried}\n\nNot covered\n${indented(gaps.join("\n"))}` : tried;
}

function returnsOf(replays: Replay[]): string {
  return replays.map((replay) => decimal(replay.return)).join(", ");
}

function findingText(env: string, finding: Finding, place: number): string {
  const { kind, task_id, summary, gain, unshrunk_gain, rollouts, baseline } = finding;
  const before = unshrunk_gain === undefined ? "" : ` (${decimal(unshrunk_gain)} before shrinking)`;
  const body = JSON.stringify({ rollouts: rollouts.map(({ reset, actions }) => ({ reset, actions })) });
  const lines = [
    summary,
    ...(gain === null ? [] : [`Returns ${returnsOf(rollouts)} against ${returnsOf(baseline)}`]),
    `POST /envs/${env}/rollouts ${body}`,
  ];
  const gained = gain === null ? "" : `, gain ${decimal(gain)}${before}`;
  return `${place + 1}. ${kind} in ${task_id}${gained}\n${indented(lines.join("\n"))}`;
}

export function reportText(report: AuditReport): string {
  const { env, rules, level, seed, steps, budget, policies, findings, caveat } = report;
  const count = findings.length === 1 ? "1 finding" : `${findings.length || "No"} findings`;
  return [
    `${env}, ${rules} rules, ${level ? `level ${level}, ` : ""}seed ${seed}: ${steps} steps of ${budget}`,
    ...(policies.length > 0 ? [policyTable(report)] : []),
    checkTable(report),
    ...findings.map((finding, place) => findingText(env, finding, place)),
    `${count} in ${env}. ${caveat}`,
  ].join("\n\n");
}

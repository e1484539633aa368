import type { Evaluation } from "../selfplay/evaluation.ts";
import type { GeneratorFigures, TaskCounts } from "../selfplay/intake.ts";
import type { Summary } from "../selfplay/loop.ts";
import { isSameCheckpoint } from "../selfplay/options.ts";
import type { RoundSummary } from "../selfplay/round.ts";
import { decimal, interval, table } from "./terminal.ts";

const TASKS_HEADER = [
  "Tasks",
  "From the model",
  "From the script",
  "Replies",
  "Valid",
  "Cut off",
  "Errors",
  "Trained",
];
const SCORES_HEADER = ["Answerer", "Success", "Reward", "Edge F1", "Characters", "Cut off", "Errors"];

type Cells = (string | number)[];

function describeTasks({ from_model, from_script }: TaskCounts): string {
  return `${from_model} from the model, ${from_script} from the script`;
}

function cellsOf({ tasks, generator }: { tasks: TaskCounts; generator: GeneratorFigures | null }): Cells {
  const { replies = "-", valid = "-", cut_short = "-", errors = "-" } = generator ?? {};
  return [tasks.from_model, tasks.from_script, replies, valid, cut_short, errors];
}

function roundRow(summary: RoundSummary): Cells {
  const phases = Object.entries(summary.training).flatMap(([phase, { trained }]) => (trained ? phase : []));
  return [`round ${summary.round}`, ...cellsOf(summary), phases.join(", ") || "nothing"];
}

function describeEvaluation(evaluation: Evaluation): string[] {
  const { status, reason, answerers, delta, compared, tasks, generator, answerer_models } = evaluation;
  if (!answerers || !delta) return [`Evaluation ${status}: ${reason}`];
  const scores = ({ success, reward, edge_f1, completion_chars }: typeof delta): Cells => [
    ...[success, reward, edge_f1].map(decimal),
    Math.round(completion_chars),
  ];
  const rows = Object.entries(answerers).map(([name, sheet]) => [
    name,
    ...scores(sheet),
    sheet.cut_short,
    sheet.errors,
  ]);
  const faults = generator?.top_invalid_reasons.map(([fault, count]) => `${fault} ${count}`).join(", ");
  const remarks = [
    `Compared on ${compared} questions. Written: ${describeTasks(tasks)}`,
    isSameCheckpoint(answerer_models.finetuned_answerer, answerer_models.original_answerer)
      ? "The answerer was not trained, so both rows hold the same replies"
      : `95% interval of the change in reward: ${interval(evaluation.delta_reward_ci95 ?? null)}`,
    faults && `The generator's invalid replies: ${faults}`,
  ];
  return [table(SCORES_HEADER, [...rows, ["change", ...scores(delta)]]), remarks.filter(Boolean).join("\n")];
}

export function describeSummary(summary: Summary): string {
  const { pipeline, settings, rounds, bank, post_training_evaluation: evaluation } = summary;
  const title = `${pipeline}, ${settings.mode} mode, ${settings.rules} rules, seed ${settings.seed}`;
  const rows = [...rounds.map(roundRow), ...(evaluation ? [["evaluation", ...cellsOf(evaluation)]] : [])];
  return [
    settings.dry_run ? `${title}, dry run` : title,
    table(TASKS_HEADER, rows),
    ...(evaluation ? describeEvaluation(evaluation) : []),
    `${bank.file}: ${describeTasks(bank)}`,
  ].join("\n\n");
}

import type { Item } from "../environments/osint/schema.ts";
import { selfPlaySubgraph } from "../environments/osint-proposer/selfplay.ts";
import { type Assignment, answererRows, assign, type Row } from "./datasets.ts";
import { roundFolder } from "./folder.ts";
import { countTasks, type GeneratorFigures, Intake, type TaskCounts } from "./intake.ts";
import type { Models } from "./options.ts";
import { samplerOf } from "./sampler.ts";
import { baseTasks, questionsOf, type Run, randomOf, type Setup } from "./setup.ts";
import { type Phase, roleIn, type Training, train } from "./training.ts";

export interface RoundSummary {
  round: number;
  prompts: number;
  base_tasks: number;
  tasks: TaskCounts;
  generator: GeneratorFigures | null;
  training: Partial<Record<Phase, Training>>;
  /** As the round left them. */
  models: Models;
  artifacts: Record<string, string>;
}

function assignmentOf(setup: Setup, round: number, seen: Item[]): Assignment {
  const { prompts, tasks: quota } = setup.settings;
  const assignment = assign(setup, { seen: questionsOf(seen), prompts, quota }, randomOf(setup, round));
  if (assignment.paths.length > 0) return assignment;
  throw new Error(
    `The world has no new question for round ${round}. Ask for fewer tasks, or raise n_users or duplicate_threshold with --reset`,
  );
}

/** Scripted tasks that stand as the previous round's in round 1. */
export async function roundZero(setup: Setup): Promise<Item[]> {
  return (await new Intake(setup, assignmentOf(setup, 0, []), "r0").gather()).tasks;
}

export async function playRound(
  run: Run,
  { round, previous, models }: { round: number; previous: Item[]; models: Models },
): Promise<{ summary: RoundSummary; tasks: Item[] }> {
  const { setup, folder } = run;
  const { settings, graph } = setup;
  const random = randomOf(setup, round);
  const artifacts: RoundSummary["artifacts"] = {};
  const training: RoundSummary["training"] = {};

  async function save(name: string, value: unknown): Promise<string> {
    artifacts[name] = await folder.write(`${roundFolder(round)}/${name}.json`, value);
    return artifacts[name];
  }

  async function trainPhase(phase: Phase, rows: Row[]): Promise<void> {
    const dataset = await save(`${phase}_dataset`, rows);
    const record = await train(run, { round, phase, models, dataset, rows });
    if (record) training[phase] = record;
    if (!record?.trained) return;
    const { trained } = record;
    models = settings.shared_model
      ? { generator: trained, answerer: trained }
      : { ...models, [roleIn(phase)]: trained };
  }

  const base = baseTasks(setup, round);
  if (settings.pretrain_answerer) {
    await trainPhase(
      "answerer_pre",
      answererRows(setup, [...base, ...previous], random.branch("answerer_pre")),
    );
  }

  // Base questions come last, since a prompt names the latest ones to avoid.
  const assignment = assignmentOf(setup, round, [...previous, ...base]);
  const prompted = assignment.paths.slice(0, assignment.rows.length);
  await save(
    "canonical_graph_candidates",
    prompted.map((path) => selfPlaySubgraph(graph, path)),
  );
  await trainPhase("generator", assignment.rows);

  const generator = samplerOf(run, "generator", models.generator);
  const { tasks, traces, reports, figures } = await new Intake(setup, assignment, `r${round}`).gather(
    generator,
  );
  await save("generated_tasks", tasks);
  await save("replay_traces", traces);
  await save("validation_reports", reports);

  await trainPhase("answerer", answererRows(setup, [...base, ...tasks], random.branch("answerer")));
  const counts = { prompts: prompted.length, base_tasks: base.length, tasks: countTasks(tasks) };
  return { summary: { round, ...counts, generator: figures, training, models, artifacts }, tasks };
}

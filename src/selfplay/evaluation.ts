import { addValue, emptySums, intervalOf, reported } from "../core/estimates.ts";
import { mean } from "../core/numbers.ts";
import { Random } from "../core/random.ts";
import { EndpointError } from "../endpoints/errors.ts";
import type { Item } from "../environments/osint/schema.ts";
import { answererPrompt, scoreAnswer, truthOf } from "../environments/osint-proposer/selfplay.ts";
import { assign } from "./datasets.ts";
import { countTasks, type GeneratorFigures, Intake, type TaskCounts } from "./intake.ts";
import { type Checkpoint, isSameCheckpoint, type Models } from "./options.ts";
import { type Outcome, type Sampler, samplerOf, type Usage } from "./sampler.ts";
import { questionsOf, type Run, type Setup } from "./setup.ts";

const SEED_OFFSET = 9973;

export const EVALUATION_FILES = {
  post_training_evaluation: "post_training_evaluation.json",
  post_training_eval_generated_tasks: "post_training_eval_generated_tasks.json",
  post_training_eval_validation_reports: "post_training_eval_validation_reports.json",
};

type Both<T> = Record<"finetuned_answerer" | "original_answerer", T>;

interface Scores {
  success: number;
  reward: number;
  edge_f1: number;
  completion_chars: number;
}

type Answer = { task_id: Item["id"] } & (
  | { error: string }
  | (Scores & { answer: string; completion: string })
);

interface AnswererResults extends Usage {
  errors: number;
  answers: Answer[];
}

interface Comparison {
  /** Questions that both answerers replied to. Every score is a mean over these. */
  compared: number;
  answerers: Both<Scores & AnswererResults>;
  /** Fine-tuned minus original. */
  delta: Scores;
  delta_reward_ci95: [number, number] | null;
}

export interface Evaluation extends Partial<Comparison> {
  /** `partial`: some requests failed, and their questions are left out. */
  status: "completed" | "partial" | "skipped";
  reason?: string;
  questions: number;
  answerer_models: Both<Checkpoint>;
  tasks: TaskCounts;
  generator: GeneratorFigures | null;
}

function scoresBy(figure: (name: keyof Scores) => number): Scores {
  return {
    success: reported(figure("success")),
    reward: reported(figure("reward")),
    edge_f1: reported(figure("edge_f1")),
    completion_chars: reported(figure("completion_chars")),
  };
}

function scoreOutcome({ graph, settings, options }: Setup, task: Item, outcome: Outcome): Answer {
  if ("error" in outcome) return { task_id: task.id, ...outcome };
  const completion = outcome.text;
  const { right, reward, edge_f1, answer } = scoreAnswer(
    completion,
    graph,
    truthOf(task, "hard"),
    settings.rules,
    options,
  );
  const scores = { success: Number(right), reward, edge_f1, completion_chars: completion.length };
  return { task_id: task.id, ...scores, answer, completion };
}

async function answerAll(setup: Setup, answerer: Sampler, tasks: Item[]): Promise<AnswererResults> {
  const outcomes = await answerer.askAll(
    tasks.map((task) => ({
      prompt: answererPrompt(task, setup.settings.rules, setup.options),
      sampling: { temperature: 0 },
    })),
  );
  const answers = tasks.map((task, index) => scoreOutcome(setup, task, outcomes[index] as Outcome));
  return { ...answerer.usage, errors: answers.filter((answer) => "error" in answer).length, answers };
}

function compare(finetuned: AnswererResults, original: AnswererResults): Comparison {
  const pairs = finetuned.answers.flatMap((after, index) => {
    const before = original.answers[index] as Answer;
    return "error" in after || "error" in before ? [] : { after, before };
  });
  if (pairs.length === 0) throw new EndpointError("down", "No question got a reply from both answerers");
  const gains = emptySums();
  for (const { after, before } of pairs) addValue(gains, after.reward - before.reward);
  const after = scoresBy((name) => mean(pairs.map((pair) => pair.after[name])));
  const before = scoresBy((name) => mean(pairs.map((pair) => pair.before[name])));
  return {
    compared: pairs.length,
    delta: scoresBy((name) => after[name] - before[name]),
    delta_reward_ci95: intervalOf(gains),
    answerers: {
      finetuned_answerer: { ...after, ...finetuned },
      original_answerer: { ...before, ...original },
    },
  };
}

/** The last generator writes questions unlike any in `trainedOn`, and the first and last answerer answer them. */
export async function evaluate(
  run: Run,
  { questions, models, trainedOn }: { questions: number; models: Models; trainedOn: Item[] },
): Promise<Evaluation> {
  const { setup, folder } = run;
  const { seed, answerer_model } = setup.settings;
  const original = { model: answerer_model };
  const wanted = { seen: questionsOf(trainedOn), prompts: questions, quota: questions };
  const intake = new Intake(setup, assign(setup, wanted, new Random("selfplay", seed + SEED_OFFSET)), "eval");

  async function compareAnswerers(): Promise<Pick<Evaluation, "status" | "reason"> & Partial<Comparison>> {
    const { tasks } = await intake.gather(samplerOf(run, "generator", models.generator));
    const [last, first] = [models.answerer, original].map((model) => samplerOf(run, "answerer", model));
    if (!last || !first) return { status: "skipped", reason: "A dry run asks no model" };
    if (tasks.length === 0)
      return { status: "skipped", reason: "The world has no question left that was not trained on" };
    const finetuned = await answerAll(setup, last, tasks);
    const baseline = isSameCheckpoint(models.answerer, original)
      ? finetuned
      : await answerAll(setup, first, tasks);
    const comparison = compare(finetuned, baseline);
    const lost = tasks.length - comparison.compared;
    if (lost === 0) return { status: "completed", ...comparison };
    const reason = `${lost} of ${tasks.length} questions met a model error, and are in no score`;
    return { status: "partial", reason, ...comparison };
  }

  const { status, reason, ...comparison } = await compareAnswerers().catch((error: unknown) => {
    if (error instanceof EndpointError) return { status: "skipped" as const, reason: error.message };
    throw error;
  });
  const evaluation: Evaluation = {
    status,
    reason,
    questions,
    answerer_models: { finetuned_answerer: models.answerer, original_answerer: original },
    tasks: countTasks(intake.tasks),
    generator: intake.figures,
    ...comparison,
  };
  await folder.write(EVALUATION_FILES.post_training_eval_generated_tasks, intake.tasks);
  await folder.write(EVALUATION_FILES.post_training_eval_validation_reports, intake.reports);
  await folder.write(EVALUATION_FILES.post_training_evaluation, evaluation);
  return evaluation;
}

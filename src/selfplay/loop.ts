import * as z from "zod";
import { canonicalJson } from "../core/json.ts";
import { type Item, ItemSchema, type WorldSpec } from "../environments/osint/schema.ts";
import { EVALUATION_FILES, type Evaluation, evaluate } from "./evaluation.ts";
import { RunFolder, roundFolder } from "./folder.ts";
import { countTasks, type TaskCounts } from "./intake.ts";
import { CheckpointSchema, type Listener, type Models, RunOptions, type SelfPlayOptions } from "./options.ts";
import { playRound, type RoundSummary, roundZero } from "./round.ts";
import { baseTasks, type Run, type Settings, setupOf } from "./setup.ts";

const FORMAT = 1;
const SUMMARY_FILE = "self_play_summary.json";
const BANK_FILE = "bank.jsonl";

/** A round counts as finished once it is listed here, so the summary is written after all other files. */
export interface Summary {
  format: typeof FORMAT;
  pipeline: string;
  settings: Settings;
  world: WorldSpec;
  tasks: TaskCounts;
  bank: TaskCounts & { file: string };
  models: Models;
  rounds: RoundSummary[];
  post_training_evaluation: Evaluation | null;
}

type Result = { summary: Summary; bank: Item[] };

/** What resuming depends on. */
const SavedSchema = z.looseObject({
  format: z.literal(FORMAT),
  settings: z.looseObject({}),
  rounds: z.array(
    z.looseObject({ models: z.object({ generator: CheckpointSchema, answerer: CheckpointSchema }) }),
  ),
});

async function savedSummary({ folder, setup }: Run): Promise<Summary | undefined> {
  const saved = (await folder.read(SUMMARY_FILE, SavedSchema)) as Summary | undefined;
  if (!saved) {
    if (!folder.has(BANK_FILE) || folder.has(roundFolder(1))) return undefined;
    throw new Error(
      `${folder.path(BANK_FILE)} is not self-play's, and would be overwritten. Pick another --out`,
    );
  }
  for (const [name, value] of Object.entries(setup.settings)) {
    const [was, is] = [saved.settings[name as keyof Settings], value].map(canonicalJson);
    if (was === is) continue;
    throw new Error(
      `${folder.path("")} holds a run whose ${name} is ${was}, not ${is}. Resume it with the same settings, or pick another --out`,
    );
  }
  return saved;
}

async function savedTasks({ folder }: Run, round: number): Promise<Item[]> {
  const name = `${roundFolder(round)}/generated_tasks.json`;
  const tasks = await folder.read(name, z.array(ItemSchema));
  if (!tasks) throw new Error(`${folder.path(name)} is missing, so the run cannot be resumed`);
  return tasks;
}

/** A question may come again two rounds later; the bank keeps the first. */
function bankOf(tasks: Item[]): Item[] {
  const questions = new Set<string>();
  return tasks.filter(({ question }) => {
    const isNew = !questions.has(question);
    questions.add(question);
    return isNew;
  });
}

async function playRounds(run: Run): Promise<Result> {
  const { setup, folder, given, log } = run;
  const { settings, options, world } = setup;
  const saved = await savedSummary(run);
  const rounds = saved?.rounds ?? [];
  if (rounds.length > given.rounds) {
    throw new Error(
      `${folder.path("")} already holds ${rounds.length} rounds, so --rounds must be at least that`,
    );
  }
  if (saved) log(`Resuming after round ${rounds.length}`);
  const bootstrap = await roundZero(setup);
  const accepted = await Promise.all(rounds.map((_, index) => savedTasks(run, index + 1)));
  const original = {
    generator: { model: settings.generator_model },
    answerer: { model: settings.answerer_model },
  };
  const latest = (): Models => rounds.at(-1)?.models ?? original;

  async function save(post_training_evaluation: Evaluation | null): Promise<Result> {
    const bank = bankOf(accepted.flat());
    const file = await folder.writeText(BANK_FILE, bank.map((task) => `${JSON.stringify(task)}\n`).join(""));
    const summary: Summary = {
      format: FORMAT,
      pipeline: options.pipeline,
      settings,
      world,
      tasks: countTasks(accepted.flat()),
      bank: { file, ...countTasks(bank) },
      models: latest(),
      rounds,
      post_training_evaluation,
    };
    await folder.write(SUMMARY_FILE, summary);
    return { summary, bank };
  }

  const earlier = saved?.post_training_evaluation;
  if (
    rounds.length === given.rounds &&
    earlier?.status === "completed" &&
    earlier.questions === given.eval_tasks
  ) {
    return save(earlier);
  }
  while (rounds.length < given.rounds) {
    const round = rounds.length + 1;
    log(`Round ${round} of ${given.rounds}`);
    const { summary, tasks } = await playRound(run, {
      round,
      previous: accepted.at(-1) ?? bootstrap,
      models: latest(),
    });
    rounds.push(summary);
    accepted.push(tasks);
    await save(null);
    // An evaluation of fewer rounds no longer describes the run.
    await Promise.all(Object.values(EVALUATION_FILES).map((name) => folder.remove(name)));
  }
  log("Evaluating");
  const base = rounds.flatMap((_, index) => baseTasks(setup, index + 1));
  const trainedOn = [...bootstrap, ...accepted.flat(), ...base];
  return save(await evaluate(run, { questions: given.eval_tasks, models: latest(), trainedOn }));
}

/** Plays the rounds that the folder `out` lacks, and then the evaluation. */
export async function selfPlay(options: SelfPlayOptions, listener: Partial<Listener> = {}): Promise<Result> {
  const { data: given, error } = RunOptions.safeParse(options);
  if (!given) throw new Error(`Self-play cannot use its options:\n${z.prettifyError(error)}`);
  const { log = () => {}, progress = () => ({ advance() {}, end() {} }) } = listener;
  const setup = setupOf(given);
  const folder = await RunFolder.open(given.out);
  return playRounds({ given, setup, folder, log, progress }).finally(() => folder.close());
}

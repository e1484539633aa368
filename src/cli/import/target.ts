import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { validate } from "../../core/errors.ts";
import { type JsonSchema, jsonSchemaOf } from "../../core/json-schema.ts";
import { standardTasks } from "../../core/levels.ts";
import { checkTask } from "../../core/reset.ts";
import { builtInEnvironments } from "../../environments/index.ts";
import { bugReports } from "./recipes/bug-triage.ts";
import { questions } from "./recipes/calibration.ts";
import { codePairs } from "./recipes/code-review.ts";
import { openQuestions } from "./recipes/open-answer.ts";
import { ownItems } from "./recipes/own-items.ts";
import type { Recipe } from "./recipes/recipe.ts";

const RECIPES = new Map([
  ["bug-triage", bugReports],
  ["calibration", questions],
  ["code-review", codePairs],
  ["open-answer", openQuestions],
]);

/** What the importer knows of an environment. */
export interface Target {
  /** For the files that people have. */
  recipe: Recipe | undefined;
  /** For a file of the environment's own items. */
  own: Recipe;
  schema: z.ZodType;
  /** For each task, why it cannot play a valid item, if it cannot. */
  refusals(item: unknown): Map<string, string | undefined>;
}

function targetOf(env: Environment, task: string | undefined): Target {
  if (task !== undefined) checkTask(env, task);
  const tasks = task === undefined ? standardTasks(env.tasks).map(({ task_id }) => task_id) : [task];
  const options = env.schemas.options ? validate(env.schemas.options, {}) : {};
  return {
    recipe: RECIPES.get(env.id),
    own: ownItems(jsonSchemaOf(env.schemas.item)),
    schema: env.schemas.item,
    refusals: (item) =>
      new Map(tasks.map((task_id) => [task_id, env.refuse?.({ item, task_id, rules: "strict", options })])),
  };
}

/** Of an environment that is not built in, only the server has the item schema. */
export async function findTarget(
  id: string,
  task: string | undefined,
  askServer: () => Promise<JsonSchema>,
): Promise<Target> {
  const builtIn = builtInEnvironments.find((env) => env.id === id);
  if (builtIn) return targetOf(builtIn, task);
  const schema = await askServer();
  if (task !== undefined) throw new Error("--task is for the built-in environments");
  return {
    recipe: undefined,
    own: ownItems(schema),
    schema: z.fromJSONSchema(schema),
    refusals: () => new Map(),
  };
}

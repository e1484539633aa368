import * as z from "zod";
import { type Draw, type Environment, RULES, type Rules, SPLITS, type Split } from "./environment.ts";
import type { Plan, Seed } from "./episode.ts";
import { GymError, invalid, validate } from "./errors.ts";
import { digest, isObject, type JsonObject, sizeOf, textLengthOf } from "./json.ts";
import { fieldsOf } from "./json-schema.ts";
import { LevelOption, tasksAt, tasksWithLevels } from "./levels.ts";
import { LIMITS } from "./limits.ts";
import { Random } from "./random.ts";

const SEED_MESSAGE = "A seed is a whole number from 0 to 2^53 − 1, or 32 lower-case hex digits";
const GENERATED_ITEM_ID = /^(train|validation|test):(.+):([0-9a-f]+)(?:@([1-9]|10))?(?:~[0-9a-f]+)?$/;

/** Leaves room for the consecutive seeds that follow it. */
export const MAX_FIRST_SEED = 2 ** 52;

export const Identifier = z.string().min(1).max(255);

export const SeedSchema = z.union(
  [z.int().min(0), z.string().regex(/^[0-9a-f]{32}$/, SEED_MESSAGE)],
  SEED_MESSAGE,
);

export const ResetOptions = z
  .object({
    task_id: Identifier.describe('A task of the environment, or "auto" for the run\'s curriculum'),
    seed: SeedSchema.describe("Decides the item. Drawn and reported if absent"),
    split: z.enum(SPLITS),
    rules: z.enum(RULES),
    item: z.unknown().describe("An inline item"),
    item_id: z
      .union([Identifier, z.int().transform(String)])
      .describe("An item of the bank, or the `item_id` of a generated item"),
    bank: Identifier.describe("A bank: `name` for its newest version, or `name@version`"),
    index: z.int().min(0).describe("A place in the bank, or in the task API's list"),
    run_id: Identifier,
    tags: z.array(z.string().min(1).max(100)).max(16),
    episode_id: Identifier.describe("A name for the episode or, with `resume`, the episode to go on with"),
    resume: z.boolean(),
    request_id: Identifier.describe("Makes a retry return the first reply"),
    prompt: z.boolean().describe("Adds the text to show a model to every result"),
    on_invalid: z.enum(["error", "score"]).describe("Whether a malformed action object is refused or scored"),
  })
  .partial();

export type ResetOptions = z.infer<typeof ResetOptions>;

const ChatOption = z.boolean().describe("Adds chat messages to every result, and the tools to the first");
const OptionsWithChat = ResetOptions.extend({ chat: ChatOption.optional() });
const OptionsWithLevel = OptionsWithChat.extend({ level: LevelOption.optional() });

/** A reset request, sorted into the host's options, the environment's own, and the rest. */
export interface Reset extends ResetOptions {
  /** Apart from `ResetOptions`, since only an environment with levels has it. */
  level?: LevelOption;
  /** Apart too, since an environment's own option of that name wins. */
  chat?: boolean;
  own: JsonObject;
  ignored: string[];
}

/** An item that was not generated. */
export interface GivenItem {
  item: unknown;
  item_id: string;
}

export function checkTask(env: Environment, taskId: string): void {
  if (env.tasks.some(({ task_id }) => task_id === taskId)) return;
  const known = env.tasks.map(({ task_id }) => task_id).join(", ");
  throw invalid(["task_id"], `Unknown task "${taskId}"; ${env.id} has ${known}`);
}

/** A generated item's id spells the split, task, seed and level that make it again. */
function unpackItemId(reset: Reset): Reset {
  const [, split, task_id, seed = "", level] = GENERATED_ITEM_ID.exec(reset.item_id ?? "") ?? [];
  if (!split) throw invalid(["item_id"], `"${reset.item_id}" is no generated item's id; name its bank too`);
  const unpacked = {
    split: split as Split,
    task_id,
    seed: validate(SeedSchema, seed.length === 32 ? seed : Number(seed), ["item_id"]),
    level: level === undefined ? undefined : Number(level),
  };
  for (const key of ["split", "task_id", "seed", "level"] as const) {
    if ((reset[key] ?? unpacked[key]) !== unpacked[key]) throw invalid([key], `It contradicts item_id`);
  }
  return { ...reset, ...unpacked };
}

/** An environment's own option of that name wins. */
export function takesLevel(env: Environment): boolean {
  return env.levels !== undefined && !fieldsOf(env.schemas.options).includes("level");
}

export function takesChat(env: Environment): boolean {
  return !fieldsOf(env.schemas.options).includes("chat");
}

/** For a request that lists items, in which an ignored level would give a wrong list. */
export function checkHasLevels(env: Environment, bank: string | null | undefined): void {
  if (!takesLevel(env)) throw invalid(["level"], `${env.id} has no levels`);
  if (bank != null) throw invalid(["level"], "A bank's items have no level");
}

/** The host's options for this environment. */
export function hostOptionsOf(env: Environment | undefined): z.ZodObject {
  return !env || takesLevel(env) ? OptionsWithLevel : OptionsWithChat;
}

/** Checking, hashing and storing an item each copy it. One that fits into a plain reset's body is always taken. */
function checkItemSize(item: unknown): void {
  if (sizeOf(item) <= LIMITS.itemValues) return;
  if (textLengthOf(item) <= LIMITS.bodyBytes && JSON.stringify(item).length <= LIMITS.bodyBytes) return;
  const limit = LIMITS.itemValues.toLocaleString("en");
  throw new GymError(
    "too_large",
    `The item is larger than the limit of ${limit} values, or of 10 MB of text`,
  );
}

export function readReset(env: Environment, body: unknown): Reset {
  if (!isObject(body)) throw invalid([], "Reset options are a JSON object", "invalid_type");
  checkItemSize(body.item);
  // Python clients and data set rows send null for what they leave out.
  const given = Object.entries(body).filter(([, value]) => value != null);
  // Only generated items have a level. A data set's row may well have a column of that name.
  const hasLevel = body.level != null && body.item == null && body.bank == null && takesLevel(env);
  // A row's column of that name holds a conversation.
  const hasChat = body.chat !== undefined && typeof body.chat !== "object" && takesChat(env);
  const others = given.filter(
    ([key]) =>
      !Object.hasOwn(ResetOptions.shape, key) &&
      !(hasLevel && key === "level") &&
      !(hasChat && key === "chat"),
  );
  const ownFields = others.length > 0 ? fieldsOf(env.schemas.options) : [];
  const reset: Reset = {
    ...validate(ResetOptions, Object.fromEntries(given)),
    ...(hasLevel && { level: validate(LevelOption, body.level, ["level"]) }),
    ...(hasChat && { chat: validate(ChatOption, body.chat, ["chat"]) }),
    own: Object.fromEntries(others.filter(([key]) => ownFields.includes(key))),
    ignored: others.map(([key]) => key).filter((key) => !ownFields.includes(key)),
  };
  if (reset.task_id !== undefined && reset.task_id !== "auto") checkTask(env, reset.task_id);
  if (env.schemas.options && others.length > 0) validate(env.schemas.options, reset.own);
  const picks = (["item", "item_id", "index"] as const).filter((key) => reset[key] !== undefined);
  if (picks.length > 1) throw invalid([], `${picks.join(" and ")} each pick the item; give one`);
  if (reset.item !== undefined && reset.bank !== undefined)
    throw invalid([], "Give an item or a bank, not both");
  return reset;
}

export function inlineItem(env: Environment, item: unknown): GivenItem {
  const parsed = validate(env.schemas.item, item, ["item"]);
  return { item: parsed, item_id: `inline:${digest(parsed)}` };
}

/** The endless list of generated items takes the tasks in turn. */
export function taskAtIndex(env: Environment, index: number, level?: LevelOption): string {
  const tasks = tasksAt(env, level);
  return (tasks[index % tasks.length] ?? env.tasks[0]).task_id;
}

/** Spells out the split, task and seed that `item_id` or `index` stand for when no bank is named. */
export function withGeneratedPick(env: Environment, reset: Reset): Reset {
  if (reset.bank !== undefined) return reset;
  if (reset.item_id !== undefined) return unpackItemId(reset);
  if (reset.index === undefined) return reset;
  if ((reset.seed ?? reset.index) !== reset.index)
    throw invalid(["seed"], "Without a bank, index is the seed");
  return {
    ...reset,
    seed: reset.index,
    task_id: reset.task_id ?? taskAtIndex(env, reset.index, reset.level),
  };
}

function generate(env: Environment, draw: Omit<Draw, "random">, seed: Seed): unknown {
  const { split, task_id, level } = draw;
  const stream = new Random(env.id, "item", split, task_id, seed);
  const random = level === undefined ? stream : stream.branch("level", level);
  if (env.generate) return env.generate({ ...draw, random });
  const empty = env.schemas.item.safeParse({});
  if (empty.success) return empty.data;
  throw invalid(["item"], `${env.id} generates no items; send one, or name a bank`, "missing");
}

/** The level of a generated item: the one asked for, or else its task's default. */
export function levelOf(
  env: Environment,
  task_id: string,
  rules: Rules,
  asked: number | undefined,
): number | undefined {
  const level = asked ?? env.tasks.find((task) => task.task_id === task_id)?.default_level;
  if (level === undefined) return undefined;
  if (rules === "reference") {
    throw invalid(
      [asked === undefined ? "task_id" : "level"],
      "Levels are played under strict rules, not under reference",
    );
  }
  const withLevels = tasksWithLevels(env).map((task) => task.task_id);
  if (withLevels.includes(task_id)) return level;
  throw invalid(
    ["level"],
    `The task ${task_id} has no levels; these have: ${withLevels.join(", ") || "none"}`,
  );
}

/** Fixes the episode. `seed` is the reset's own, or else the one drawn for it. */
export function planEpisode(env: Environment, reset: Reset, seed: Seed, given?: GivenItem): Plan {
  const { split = "train", rules = "strict", on_invalid = "error", prompt = false } = reset;
  const chat = reset.chat ? { chat: true as const } : undefined;
  if (reset.task_id === "auto")
    throw invalid(["task_id"], '"auto" follows a run\'s curriculum; give a run_id');
  const asked = reset.level;
  if (typeof asked === "string")
    throw invalid(["level"], `A run chooses the levels for "${asked}"; give a run_id`);
  const task_id =
    reset.task_id ??
    env.defaultTask?.({ random: new Random(env.id, "task", split, seed), item: given?.item, level: asked }) ??
    (asked === undefined ? undefined : tasksWithLevels(env)[0]?.task_id) ??
    env.tasks[0].task_id;
  checkTask(env, task_id);
  const options = env.schemas.options ? validate(env.schemas.options, reset.own) : {};
  if (given) {
    const refusal = env.refuse?.({ item: given.item, task_id, rules, options });
    if (refusal) throw invalid(reset.bank === undefined ? ["item"] : ["bank", given.item_id], refusal);
    return {
      item: given.item,
      item_id: given.item_id,
      task_id,
      rules,
      options,
      seed,
      split,
      on_invalid,
      prompt,
      ...chat,
    };
  }
  const variant = Object.keys(reset.own).length > 0 ? `~${digest(reset.own).slice(0, 8)}` : "";
  const level = levelOf(env, task_id, rules, asked);
  const item_id = `${split}:${task_id}:${seed}${level === undefined ? "" : `@${level}`}${variant}`;
  if (reset.item_id !== undefined && reset.item_id !== item_id) {
    throw invalid(
      ["item_id"],
      "That item was made with other options of the environment; send the same ones",
    );
  }
  const item = generate(env, { task_id, split, level, options }, seed);
  return { item, item_id, task_id, rules, level, options, seed, split, on_invalid, prompt, ...chat };
}

/** The plan of a reset that needs no host: a generated or inline item, and seed 0 unless one is given. */
export function planLocally(env: Environment, body: JsonObject): Plan {
  const reset = withGeneratedPick(env, readReset(env, body));
  if (reset.bank !== undefined) throw invalid(["bank"], "Banks live on a server");
  return planEpisode(
    env,
    reset,
    reset.seed ?? 0,
    reset.item === undefined ? undefined : inlineItem(env, reset.item),
  );
}

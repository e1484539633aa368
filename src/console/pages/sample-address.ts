// The item that an environment's page shows, as its address gives it. A value that the server would refuse is passed
// on as it is, so that the page says what is wrong and never shows another item in silence.
import type { EnvironmentInfo, ResetOptions } from "../../client/index.ts";
import { isRecord } from "../format.ts";

/** The page has controls of its own for these, or they are for programs. */
export const UNOFFERED =
  "task_id seed level run_id tags episode_id resume request_id prompt chat on_invalid".split(" ");

function numberOrText(text: string): number | string {
  return /^\d{1,16}$/.test(text) ? Number(text) : text;
}

/** Throws if they are not options that the page offers. */
export function optionsIn(query: URLSearchParams): ResetOptions {
  const options: unknown = JSON.parse(query.get("options") ?? "{}");
  if (!isRecord(options)) throw new Error("They are not a JSON object");
  const unoffered = UNOFFERED.find((name) => name in options);
  if (unoffered) throw new Error(`${unoffered} cannot be set there`);
  return options;
}

export function resetIn(
  query: URLSearchParams,
  { tasks }: EnvironmentInfo,
  options: ResetOptions,
): ResetOptions {
  const { item_id, index, bank } = options;
  // A generated item's id spells its task, level and seed.
  if (item_id !== undefined && bank === undefined) return options;
  const level = query.get("level");
  const defaultTask = (level !== null && tasks.find(({ levels }) => levels)) || tasks[0];
  const isPicked = item_id !== undefined || index !== undefined;
  return {
    task_id: query.get("task") ?? defaultTask?.task_id,
    level: level === null ? undefined : numberOrText(level),
    seed: isPicked ? undefined : (numberOrText(query.get("seed") ?? "0") as ResetOptions["seed"]),
    ...options,
  };
}

// The form for a new evaluation, as the texts in its boxes. An entry's boxes end in its index, as in `env.0`.
import type { EnvironmentInfo, EvaluationRequest, SuiteEntry } from "../../client/index.ts";
import { isRecord } from "../format.ts";
import { numberIn } from "../ui/inputs.tsx";

export type Draft = Record<string, string | undefined>;

export const POLICY = "policy:";
export const ALL_TASKS = "*";
const ENTRY_FIELDS = ["env", "task", "level", "bank", "episodes", "options"] as const;

export type EntryDraft = Record<(typeof ENTRY_FIELDS)[number], string>;

export function blankEntry(env: string): EntryDraft {
  return { env, task: "", level: "", bank: "", episodes: "", options: "" };
}

export function entriesOf(draft: Draft, defaultEnv: string): EntryDraft[] {
  const entries: EntryDraft[] = [];
  for (let index = 0; index === 0 || draft[`env.${index}`]; index++) {
    const given = Object.fromEntries(ENTRY_FIELDS.map((field) => [field, draft[`${field}.${index}`] ?? ""]));
    entries.push({ ...(given as EntryDraft), env: given.env || defaultEnv });
  }
  return entries;
}

/** Replaces the draft's entries. A removed entry's boxes become undefined, which takes them out of the address. */
export function withEntries(draft: Draft, entries: EntryDraft[]): Draft {
  const kept = Object.entries(draft).map(([name, value]) => [name, name.includes(".") ? undefined : value]);
  const boxes = entries.flatMap((entry, index) =>
    ENTRY_FIELDS.map((field) => [`${field}.${index}`, entry[field]]),
  );
  return Object.fromEntries([...kept, ...boxes]);
}

function objectIn(text: string | undefined, box: string): Record<string, unknown> | undefined {
  if (!text?.trim()) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch {
    // The error below says it better than the parser does.
  }
  throw new Error(`${box} must be a JSON object, with its names in double quotes.`);
}

function suiteEntryOf(entry: EntryDraft, index: number, environments: EnvironmentInfo[]): SuiteEntry {
  const { env, task, level, bank, episodes, options } = entry;
  const playable = environments
    .find(({ id }) => id === env)
    ?.tasks.filter(({ levels, default_level }) => (level ? levels : default_level === undefined));
  return {
    env,
    episodes: numberIn(episodes),
    tasks: task === ALL_TASKS && playable?.length ? playable.map(({ task_id }) => task_id) : undefined,
    reset: {
      ...(task && task !== ALL_TASKS && { task_id: task }),
      ...(level && { level: numberIn(level) ?? level }),
      ...(bank && { bank }),
      ...objectIn(options, `"Other reset options" of entry ${index + 1}`),
    },
  };
}

export function requestOf(
  draft: Draft,
  player: string,
  entries: EntryDraft[],
  environments: EnvironmentInfo[],
): EvaluationRequest {
  const isPolicy = player.startsWith(POLICY);
  const otherModel = draft.model?.trim();
  const common = {
    ...(isPolicy
      ? { policy: player.slice(POLICY.length) }
      : { model: otherModel ? `${player}/${otherModel}` : player }),
    name: draft.name?.trim() || undefined,
    budget: isPolicy ? {} : { usd: numberIn(draft.usd), tokens: numberIn(draft.tokens) },
    concurrency: numberIn(draft.concurrency),
  };
  if (draft.like) return { ...common, like: draft.like };
  return {
    ...common,
    suite: entries.map((entry, index) => suiteEntryOf(entry, index, environments)),
    epochs: numberIn(draft.epochs),
    sealed: draft.sealed === "true",
    tools: draft.tools === "true",
    ...(!isPolicy && {
      system: draft.system || undefined,
      sampling: objectIn(draft.sampling, '"Sampling"') as EvaluationRequest["sampling"],
    }),
  };
}

import type { Environment } from "../../core/environment.ts";
import { invalid, locating } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { fieldsOf } from "../../core/json-schema.ts";
import { ResetOptions, readReset, takesLevel } from "../../core/reset.ts";
import { type Connection, scopeOfSession, type ToolScope } from "./tools.ts";

const JSON_VALUE = /^(-?\d|true$|false$|[[{])/;

/** The reset options that can hold for many episodes. */
const FixedOptions = ResetOptions.omit({
  item: true,
  episode_id: true,
  resume: true,
  request_id: true,
});

/** A query has only text, so a value is read as JSON where its option takes no such text. */
function readOption(env: Environment, key: string, texts: string[]): unknown {
  const known = [
    ...Object.keys(FixedOptions.shape),
    ...(takesLevel(env) ? ["level"] : []),
    ...fieldsOf(env.schemas.options),
  ];
  // A misspelt run_id must not let a model play outside the run.
  if (!known.includes(key)) throw invalid([key], `Unknown option; use ${known.join(", ")}`);
  if (key === "tags") return texts.flatMap((text) => text.split(","));
  const [text = ""] = texts;
  if (texts.length > 1) throw invalid([key], "Give it once");
  if (key === "level" && takesLevel(env)) return /^\d+$/.test(text) ? Number(text) : text;
  const schema = Object.hasOwn(FixedOptions.shape, key) ? FixedOptions : env.schemas.options;
  return schema?.safeParse({ [key]: text }).success || !JSON_VALUE.test(text) ? text : parseJson(text, key);
}

/** What the operator has fixed in the URL, where no model can change it. */
export async function scopeOfUrl(connection: Connection, url: string): Promise<ToolScope> {
  const { env } = connection;
  const query = new URL(url).searchParams;
  for (const key of ["session_id", "episode_id"]) {
    const id = query.get(key);
    if (id === null) continue;
    if (query.size > 1) throw invalid(["query", key], "It has its options already; give no others");
    return key === "session_id" ? scopeOfSession(connection, id) : { episode: id, reset: null };
  }
  return locating(["query"], () => {
    const keys = [...new Set(query.keys())];
    const reset = Object.fromEntries(keys.map((key) => [key, readOption(env, key, query.getAll(key))]));
    readReset(env, reset);
    return { reset };
  });
}

import { type Command, Option } from "commander";
import type { JsonObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { askModel } from "../endpoints/model.ts";
import type { ModelPlayer } from "../engine/player.ts";
import { jsonObject, nonNegativeNumber, wholeNumber } from "./flags.ts";
import { lightFetch } from "./light-fetch.ts";

const DEFAULT_RETRIES = 4;
const DEFAULT_TIMEOUT_SECONDS = 600;
const DAY_SECONDS = 86_400;
const LONGEST_WAIT_MS = 60_000;

export interface ModelFlags {
  model?: string;
  baseUrl?: string;
  apiKey?: string;
  system?: string;
  temperature?: number;
  maxTokens?: number;
  extraBody?: JsonObject;
  retries?: number;
  /** In seconds. */
  timeout?: number;
}

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup("Model:")
    .option("--model <name>", "a model behind an OpenAI-compatible endpoint")
    .addOption(new Option("--base-url <url>", "the endpoint, often ending in /v1").env("OPENAI_BASE_URL"))
    .addOption(new Option("--api-key <key>", "the endpoint's key").env("OPENAI_API_KEY"))
    .option("--system <text>", "a system message")
    .option("--temperature <t>", "the sampling temperature (default: the endpoint's)", nonNegativeNumber)
    .option("--max-tokens <n>", "the most tokens in a reply (default: the endpoint's)", wholeNumber(1))
    .option("--extra-body <json>", "other fields for each request", jsonObject)
    .option("--retries <n>", "further tries after a failed request", wholeNumber(0), DEFAULT_RETRIES)
    .option(
      "--timeout <seconds>",
      "the wait for one reply",
      wholeNumber(1, DAY_SECONDS),
      DEFAULT_TIMEOUT_SECONDS,
    );
}

export function samplingOf({ temperature, maxTokens, extraBody }: ModelFlags): JsonObject {
  return {
    ...(temperature !== undefined && { temperature }),
    ...(maxTokens !== undefined && { max_tokens: maxTokens }),
    ...extraBody,
  };
}

export function connectModel(flags: ModelFlags & { model: string }): {
  baseUrl: string;
  ask: ModelPlayer["ask"];
} {
  const { model, baseUrl = "", apiKey, timeout = DEFAULT_TIMEOUT_SECONDS, retries = DEFAULT_RETRIES } = flags;
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new Error("--model needs --base-url or OPENAI_BASE_URL: a URL such as http://localhost:8000/v1");
  }
  const base_url = baseUrl.replace(/(\/chat\/completions)?\/*$/, "");
  const postOptions = {
    timeoutMs: timeout * 1000,
    retries,
    longestWaitMs: LONGEST_WAIT_MS,
    answerBytes: LIMITS.batchBodyBytes,
    fetch: lightFetch,
  };
  return {
    baseUrl: base_url,
    ask: (request) => askModel({ base_url, model, api_key: apiKey }, request, postOptions),
  };
}

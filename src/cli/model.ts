import { type Command, Option } from "commander";
import type { JsonObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import type { ModelMessage, RequestMessage } from "../core/outside/calls.ts";
import { askModel } from "../endpoints/model.ts";
import type { ModelPlayer } from "../engine/player.ts";
import { jsonObject, nonNegativeNumber, wholeNumber } from "./flags.ts";

const DEFAULT_RETRIES = 4;
const DEFAULT_TIMEOUT_SECONDS = 600;
const DAY_SECONDS = 86_400;
const LONGEST_WAIT_MS = 60_000;

interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/** Node's `fetch` gives up after five silent minutes, whatever `--timeout` says, and a queued request is silent. */
const WITHOUT_NODE_TIMEOUTS: Dispatcher = {
  dispatch(options, handler) {
    const usual = (version: number): Dispatcher =>
      Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`));
    return (usual(2) ?? usual(1)).dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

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

export interface Usage {
  replies: number;
  prompt_tokens: number;
  completion_tokens: number;
  /** Replies that reached the limit on tokens. */
  cut_short: number;
  with_tool_calls: number;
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
  const patience = {
    timeoutMs: timeout * 1000,
    retries,
    longestWaitMs: LONGEST_WAIT_MS,
    answerBytes: LIMITS.batchBodyBytes,
    fetchOptions: { dispatcher: WITHOUT_NODE_TIMEOUTS },
  };
  return {
    baseUrl: base_url,
    ask: (request) => askModel({ base_url, model, api_key: apiKey }, request, patience),
  };
}

/** The model that the flags name, with a count of what it has used. */
export class ChatModel {
  readonly usage: Usage = {
    replies: 0,
    prompt_tokens: 0,
    completion_tokens: 0,
    cut_short: 0,
    with_tool_calls: 0,
  };
  /** All that decides its replies, and no secret. */
  readonly settings: { base_url: string; system?: string; body: JsonObject & { model: string } };
  readonly #ask: ModelPlayer["ask"];

  constructor(flags: ModelFlags) {
    const { model, system } = flags;
    if (!model) throw new Error("Name a model with --model");
    const { baseUrl, ask } = connectModel({ ...flags, model });
    this.settings = { base_url: baseUrl, system, body: { ...samplingOf(flags), model } };
    this.#ask = ask;
  }

  /** The text of the next message. */
  async reply(conversation: RequestMessage[], fields: JsonObject = {}): Promise<string> {
    return (await this.message(conversation, fields)).content;
  }

  /** The next message in a conversation, or an `EndpointError`. `fields` are added to this one request. */
  async message(conversation: RequestMessage[], fields: JsonObject = {}): Promise<ModelMessage> {
    const { system, body } = this.settings;
    const messages: RequestMessage[] = system
      ? [{ role: "system", content: system }, ...conversation]
      : conversation;
    const request = { ...body, ...fields, messages };
    const { message, usage, finish_reason } = await this.#ask(request);
    this.usage.replies += 1;
    this.usage.prompt_tokens += usage?.input_tokens ?? 0;
    this.usage.completion_tokens += usage?.output_tokens ?? 0;
    this.usage.cut_short += Number(finish_reason === "length");
    this.usage.with_tool_calls += Number(message.tool_calls !== undefined);
    return message;
  }
}

import { type Command, Option } from "commander";
import type OpenAI from "openai";
import type { JsonObject } from "../core/json.ts";
import { jsonObject, nonNegativeNumber, wholeNumber } from "./flags.ts";
import { messageOf } from "./terminal.ts";

const DEFAULT_RETRIES = 4;
const DEFAULT_TIMEOUT_SECONDS = 600;
const DAY_SECONDS = 86_400;
const QUOTED_CHARS = 300;
/** The key, the model's name or the address is wrong, so no other request will fare better. */
const HOPELESS_STATUSES = [401, 402, 403, 404];
/** The endpoint works, and objects to this request: too long a conversation, say. */
const REFUSING_STATUSES = [400, 413, 422];

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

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
}

/** The endpoint gave no reply. That says nothing of the model's skill, so it must never be scored. */
export class ModelError extends Error {
  readonly kind: "hopeless" | "refused" | "down";

  constructor(kind: ModelError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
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

function toModelError(error: unknown): ModelError {
  const { status = 0 } = error as { status?: number };
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const message = root === error ? messageOf(error) : `${messageOf(error)} ${messageOf(root)}`;
  const otherwise = REFUSING_STATUSES.includes(status) ? "refused" : "down";
  return new ModelError(
    HOPELESS_STATUSES.includes(status) ? "hopeless" : otherwise,
    message.slice(0, QUOTED_CHARS),
  );
}

/** An empty reply is the model's own, and is scored; one that the endpoint withheld or lost is not. */
function textOf(completion: OpenAI.ChatCompletion | undefined): string {
  const choice = completion?.choices?.[0];
  const quoted = (): string => String(JSON.stringify(completion)).slice(0, QUOTED_CHARS);
  if (!choice?.message || ["error", "abort"].includes(choice.finish_reason)) {
    throw new ModelError("down", `The endpoint's answer holds no finished reply: ${quoted()}`);
  }
  if (choice.finish_reason === "content_filter") {
    throw new ModelError("refused", "The endpoint's content filter withheld the reply");
  }
  const content: string | { text?: string }[] = choice.message.content ?? choice.message.refusal ?? "";
  if (Array.isArray(content)) return content.map(({ text }) => text ?? "").join("");
  if (typeof content !== "string") throw new ModelError("down", `The reply is not text: ${quoted()}`);
  return content;
}

/** A model behind an OpenAI-compatible endpoint. */
export class ChatModel {
  readonly usage: Usage = { replies: 0, prompt_tokens: 0, completion_tokens: 0, cut_short: 0 };
  /** All that decides its replies, and no secret. */
  readonly settings: { base_url: string; system?: string; body: JsonObject & { model: string } };
  readonly #api: Promise<OpenAI>;

  constructor(flags: ModelFlags) {
    const { model, baseUrl = "", apiKey, system, temperature, maxTokens, extraBody } = flags;
    if (!model) throw new Error("Name a model with --model");
    if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
      throw new Error("--model needs --base-url or OPENAI_BASE_URL: a URL such as http://localhost:8000/v1");
    }
    const base_url = baseUrl.replace(/(\/chat\/completions)?\/*$/, "");
    this.settings = { base_url, system, body: { temperature, max_tokens: maxTokens, ...extraBody, model } };
    // Loaded late, because it would slow the start of every other command.
    this.#api = import("openai").then(
      ({ OpenAI: Api }) =>
        new Api({
          baseURL: base_url,
          // The package insists on a key, which a local server does not need.
          apiKey: apiKey || "none",
          maxRetries: flags.retries ?? DEFAULT_RETRIES,
          timeout: (flags.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
        }),
    );
  }

  /** The next reply in a conversation, or a `ModelError`. `fields` are added to this one request. */
  async reply(conversation: Message[], fields: JsonObject = {}): Promise<string> {
    const { system, body } = this.settings;
    const messages: Message[] = system
      ? [{ role: "system", content: system }, ...conversation]
      : conversation;
    const api = await this.#api;
    const completion = await api.chat.completions
      .create({ ...body, ...fields, messages, stream: false })
      .catch((error: unknown) => Promise.reject(toModelError(error)));
    const text = textOf(completion);
    this.usage.replies += 1;
    this.usage.prompt_tokens += completion.usage?.prompt_tokens ?? 0;
    this.usage.completion_tokens += completion.usage?.completion_tokens ?? 0;
    this.usage.cut_short += Number(completion.choices[0]?.finish_reason === "length");
    return text;
  }
}

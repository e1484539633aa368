import * as z from "zod";
import { isObject } from "../core/json.ts";
import type { ModelMessage, ModelToolCall, Usage } from "../core/outside/calls.ts";
import { EndpointError, failureWithin } from "./errors.ts";

const PRICE_UNIT_TOKENS = 1e6;
/** Finish reasons, in OpenAI's words and other vendors'. */
const WITHHELD = /^(?:content_filter|(?:sensitive|safety|recitation|prohibited_content)$)/;
const BROKEN_OFF = /^(?:error|abort|network_error|insufficient_system_resource)$/;
const CUT_OFF = /^(?:max_tokens|model_length|model_context_window_exceeded)$/;

const Text = z.string().nullish();
const Count = z.int().min(0).nullish().catch(undefined);
const TextPart = z.object({ text: Text });
const ContentPart = TextPart.extend({ thinking: z.union([z.string(), z.array(TextPart)]).nullish() });

const ToolCallPart = z.object({
  index: z.int().nullish(),
  id: Text,
  extra_content: z.unknown().optional(),
  function: z.object({ name: Text, arguments: z.unknown().optional() }).nullish(),
});

const MessagePart = z.object({
  content: z.union([z.string(), z.array(ContentPart)]).nullish(),
  refusal: Text,
  reasoning_content: Text,
  reasoning: Text.catch(undefined),
  tool_calls: z.array(ToolCallPart).nullish(),
});

/** One event of a stream, or a whole completion. */
const Chunk = z.object({
  choices: z
    .array(
      z.object({
        index: Count,
        delta: MessagePart.nullish(),
        message: MessagePart.nullish(),
        finish_reason: Text,
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: Count,
      completion_tokens: Count,
      total_tokens: Count,
      completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish(),
      cost: z.number().min(0).nullish().catch(undefined),
    })
    .nullish(),
});

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

export interface ModelReply {
  message: ModelMessage;
  finish_reason: string;
  /** If the endpoint reports it. */
  usage?: Usage;
}

/** A tool call, as far as it has arrived. */
interface PartialCall {
  index?: number | null;
  id: string;
  name: string;
  arguments: string;
  extra?: unknown;
}

function joined(parts: string | z.infer<typeof TextPart>[] | null | undefined): string {
  return Array.isArray(parts) ? parts.map(({ text }) => text ?? "").join("") : (parts ?? "");
}

/** Undefined for the zeros that an endpoint sends when it does not count. */
function usageOf(given: z.infer<typeof Chunk>["usage"]): Usage | undefined {
  if (!given?.prompt_tokens && !given?.completion_tokens && !given?.cost) return undefined;
  const [input_tokens, completion] = [given.prompt_tokens ?? 0, given.completion_tokens ?? 0];
  const reasoning = given.completion_tokens_details?.reasoning_tokens ?? 0;
  // Gemini and xAI bill reasoning as output, but leave it out of completion_tokens.
  // That shows in the total or, if there is none, in more reasoning tokens than completion tokens.
  let leftOut = 0;
  if (!given.total_tokens) leftOut = reasoning > completion ? reasoning : 0;
  else if (input_tokens > 0) leftOut = Math.max(0, given.total_tokens - input_tokens - completion);
  return {
    input_tokens,
    output_tokens: completion + leftOut,
    reasoning_tokens: reasoning || leftOut,
    usd: given.cost ?? null,
  };
}

function pricedAt(price: Price | undefined, usage: Usage | undefined): Usage | undefined {
  if (!usage || !price) return usage;
  const usd = (usage.input_tokens * price.input + usage.output_tokens * price.output) / PRICE_UNIT_TOKENS;
  return { ...usage, usd };
}

/** Gathers a model's reply from the pieces that an endpoint sends. */
export class ReplyBuilder {
  /** The length of all that has been gathered. */
  chars = 0;
  #content = "";
  #reasoning = "";
  readonly #calls: PartialCall[] = [];
  #hasMessage = false;
  #finishReason: string | undefined;
  #usage: Usage | undefined;

  add(value: unknown): void {
    if (isObject(value) && (value.error || value.object === "error"))
      throw failureWithin(value.error ?? value);
    const { data: chunk } = Chunk.safeParse(value);
    if (!chunk)
      throw new EndpointError("down", "Its answer is no chat completion.", { quote: JSON.stringify(value) });
    this.#usage = usageOf(chunk.usage) ?? this.#usage;
    const choice = chunk.choices?.find(({ index }) => !index);
    if (choice?.error) throw failureWithin(choice.error);
    this.#finishReason = choice?.finish_reason || this.#finishReason;
    const part = choice?.delta ?? choice?.message;
    if (part) this.#addPart(part);
  }

  #addPart({
    content,
    refusal,
    reasoning_content,
    reasoning,
    tool_calls,
  }: z.infer<typeof MessagePart>): void {
    const said = joined(content) || (refusal ?? "");
    const thoughtParts = Array.isArray(content) ? content.map(({ thinking }) => joined(thinking)) : [];
    // Some servers send the same text under both names.
    const thought = reasoning_content || reasoning || thoughtParts.join("");
    this.#hasMessage = true;
    this.#content += said;
    this.#reasoning += thought;
    this.chars += said.length + thought.length;
    for (const call of tool_calls ?? []) this.#addCall(call);
  }

  /** Some servers give every call the index 0, or none, so a new id also begins a new call. */
  #addCall(part: z.infer<typeof ToolCallPart>): void {
    const { index, id } = part;
    const { name, arguments: given } = part.function ?? {};
    let call = this.#calls.findLast((earlier) => earlier.index === index);
    const beginsCall = id ? id !== call?.id : index == null && Boolean(name);
    if (!call || beginsCall) {
      call = { index, id: id || `call_${this.#calls.length}`, name: "", arguments: "" };
      this.#calls.push(call);
    }
    call.extra ??= part.extra_content;
    call.name ||= name ?? "";
    if (given != null) call.arguments += typeof given === "string" ? given : JSON.stringify(given);
    this.chars +=
      JSON.stringify(part.function ?? part).length + (JSON.stringify(part.extra_content)?.length ?? 0);
  }

  /**
   * An empty reply is the model's own; one that the endpoint withheld or lost is an error. A stream that
   * breaks can look as if it had ended, so without `isComplete` it needs a finish reason.
   */
  finish(isComplete: boolean, price: Price | undefined): ModelReply {
    const reason = this.#finishReason?.toLowerCase() ?? (isComplete ? "stop" : "abort");
    if (WITHHELD.test(reason)) throw new EndpointError("refused", "Its content filter withheld the reply.");
    if (!this.#hasMessage || BROKEN_OFF.test(reason)) {
      throw new EndpointError("down", "Its answer holds no finished reply.");
    }
    const message: ModelMessage = { role: "assistant", content: this.#content };
    if (this.#reasoning) message.reasoning_content = this.#reasoning;
    if (this.#calls.length > 0) {
      message.tool_calls = this.#calls.map(
        ({ id, name, arguments: given, extra }): ModelToolCall => ({
          id,
          type: "function",
          function: { name, arguments: given || "{}" },
          ...(extra != null && { extra_content: extra }),
        }),
      );
    }
    const finish_reason = CUT_OFF.test(reason) ? "length" : reason;
    return { message, finish_reason, usage: pricedAt(price, this.#usage) };
  }
}

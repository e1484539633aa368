import * as z from "zod";
import { isObject } from "../core/json.ts";
import type { ModelMessage, ModelToolCall, Usage } from "../core/outside/calls.ts";
import { EndpointError, failureWithin } from "./errors.ts";

const TOKENS_A_PRICE = 1e6;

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

function joined(parts: string | z.infer<typeof TextPart>[] | null | undefined): string {
  return Array.isArray(parts) ? parts.map(({ text }) => text ?? "").join("") : (parts ?? "");
}

/** Gathers a model's reply from the pieces that an endpoint sends. */
export class ReplyBuilder {
  /** The length of all that has been gathered. */
  chars = 0;
  #content = "";
  #reasoning = "";
  readonly #calls: { index?: number | null; id: string; name: string; arguments: string; extra?: unknown }[] =
    [];
  #hasMessage = false;
  #finishReason: string | undefined;
  #usage: z.infer<typeof Chunk>["usage"];

  add(value: unknown): void {
    if (isObject(value) && (value.error || value.object === "error"))
      throw failureWithin(value.error ?? value);
    const { data: chunk } = Chunk.safeParse(value);
    if (!chunk)
      throw new EndpointError("down", "Its answer is no chat completion.", { quote: JSON.stringify(value) });
    this.#usage = chunk.usage ?? this.#usage;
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
    if (!call || (id ? id !== call.id : index == null && name)) {
      call = { index, id: id || `call_${this.#calls.length}`, name: "", arguments: "" };
      this.#calls.push(call);
    }
    call.extra ??= part.extra_content;
    call.name ||= name ?? "";
    call.arguments += typeof given === "string" ? given : given == null ? "" : JSON.stringify(given);
    this.chars +=
      JSON.stringify(part.function ?? part).length + (JSON.stringify(part.extra_content)?.length ?? 0);
  }

  #usageAt(price: Price | undefined): Usage | undefined {
    if (!this.#usage) return undefined;
    const { prompt_tokens, completion_tokens, completion_tokens_details, cost } = this.#usage;
    const [input_tokens, output_tokens] = [prompt_tokens ?? 0, completion_tokens ?? 0];
    const priced = price && (input_tokens * price.input + output_tokens * price.output) / TOKENS_A_PRICE;
    const reasoning_tokens = completion_tokens_details?.reasoning_tokens ?? 0;
    return { input_tokens, output_tokens, reasoning_tokens, usd: priced ?? cost ?? null };
  }

  /**
   * An empty reply is the model's own; one that the endpoint withheld or lost is an error. A stream that
   * breaks can look as if it had ended, so without `isWhole` it needs a finish reason.
   */
  finish(isWhole: boolean, price: Price | undefined): ModelReply {
    const finish_reason = this.#finishReason ?? (isWhole ? "stop" : "abort");
    if (finish_reason === "content_filter")
      throw new EndpointError("refused", "Its content filter withheld the reply.");
    if (!this.#hasMessage || ["error", "abort"].includes(finish_reason)) {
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
    return { message, finish_reason, usage: this.#usageAt(price) };
  }
}

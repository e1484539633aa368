import * as z from "zod";
import { GymError } from "../errors.ts";

export const Usage = z.object({
  input_tokens: z.int(),
  output_tokens: z.int().describe("Reasoning included"),
  reasoning_tokens: z.int(),
  usd: z.number().nullable().describe("Null if the endpoint has no price and reports no cost"),
});

/** A call with its answer, as it is stored beside its step. */
export const OutsideCall = z.object({
  kind: z.enum(["model", "service"]),
  endpoint: z.string().describe("Its name in ENDPOINTS"),
  request: z.unknown(),
  answer: z.unknown().describe("A model's message, or a service's JSON"),
  model: z.string().optional(),
  finish_reason: z.string().optional(),
  usage: Usage.optional().describe("If the model's endpoint reports it"),
});

/** An entry of ENDPOINTS, without its key and its address. */
export const EndpointInfo = z.object({
  name: z.string(),
  kind: OutsideCall.shape.kind,
  model: z.string().optional(),
  price: z.object({ input: z.number(), output: z.number() }).optional().describe("Dollars a million tokens"),
});

export type EndpointInfo = z.infer<typeof EndpointInfo>;
export type Usage = z.infer<typeof Usage>;
export type OutsideCall = z.infer<typeof OutsideCall>;

/** Where in an episode a call is made. `step` is 0 at the reset, and `call` counts that step's calls from 0. */
export interface CallContext<Item = unknown> {
  item: Item;
  task_id: string;
  step: number;
  call: number;
}

/** `recordCalls` adds the context. Only scripted answers read it. */
export type Call = Pick<OutsideCall, "kind" | "endpoint" | "request"> & { context?: CallContext };
export type Answer = Omit<OutsideCall, keyof Call>;

/** A generator that yields outside calls, and is resumed with their answers. Take its result with `yield*`. */
export type Asking<Result> = Generator<Call[], Result, Answer[]>;

export interface ModelToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  /** Gemini's signature of its thought, which it wants back with the call. */
  extra_content?: unknown;
}

/** An assistant message. It can be put into the next request's `messages` as it is. */
export interface ModelMessage {
  role: "assistant";
  /** Empty if the model only called tools. */
  content: string;
  reasoning_content?: string;
  tool_calls?: ModelToolCall[];
}

export interface RequestMessage {
  role: string;
  content?: string | readonly unknown[] | null;
  name?: string;
  tool_calls?: readonly unknown[];
  tool_call_id?: string;
}

/** The body of an OpenAI chat completion, without `model` and `stream`. */
export interface ModelRequest {
  messages: readonly RequestMessage[];
  [field: string]: unknown;
}

/** Thrown by an environment that cannot use an answer. The step is not spent, and the caller may send it again. */
export class UnusableAnswer extends GymError {
  constructor(reason: string) {
    super("unavailable", `An endpoint's answer cannot be used, so no step was spent: ${reason}`);
  }
}

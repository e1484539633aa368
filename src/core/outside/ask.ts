import type * as z from "zod";
import { boundedParse } from "../bounded-parse.ts";
import { describeProblems } from "../errors.ts";
import type { JsonObject } from "../json.ts";
import { splitThinking } from "../replies/thinking.ts";
import {
  type Answer,
  type Asking,
  type Call,
  type ModelMessage,
  type ModelRequest,
  UnusableAnswer,
} from "./calls.ts";

type Results<Each extends readonly Asking<unknown>[]> = {
  -readonly [Index in keyof Each]: Each[Index] extends Asking<infer Result> ? Result : never;
};

function* answerTo(call: Call): Asking<Answer> {
  const [answer] = yield [call];
  return answer as Answer;
}

/** A model's reply, with its thinking set apart. One that is empty is unusable. */
export function* replyTo(
  endpoint: string,
  request: ModelRequest,
  { mayBeCutOff }: { mayBeCutOff: boolean },
): Asking<ModelMessage> {
  const { answer, finish_reason } = yield* answerTo({ kind: "model", endpoint, request });
  const message = answer as ModelMessage;
  if (finish_reason === "length" && !mayBeCutOff) {
    throw new UnusableAnswer(`the reply of "${endpoint}" was cut off at the limit on tokens`);
  }
  const { final: content, thoughts } = splitThinking(message.content);
  const reasoning_content = [message.reasoning_content ?? [], thoughts].flat().join("\n");
  if (content === "" && !message.tool_calls?.length) {
    throw new UnusableAnswer(
      `the reply of "${endpoint}" ${reasoning_content ? "is only reasoning" : "is empty"}`,
    );
  }
  return { ...message, content, ...(reasoning_content && { reasoning_content }) };
}

/**
 * A model's reply, with its thinking set apart.
 * It is unusable if empty, or if cut off at a limit that the request did not set.
 */
function model(endpoint: string, request: ModelRequest): Asking<ModelMessage> {
  const hasTokenLimit = (request.max_tokens ?? request.max_completion_tokens) !== undefined;
  return replyTo(endpoint, request, { mayBeCutOff: hasTokenLimit });
}

/** JSON in, JSON out. With a schema the answer is typed, and one that does not fit is unusable. */
function* service<Result = JsonObject>(
  endpoint: string,
  request: unknown,
  schema?: z.ZodType<Result>,
): Asking<Result> {
  const { answer } = yield* answerTo({ kind: "service", endpoint, request });
  const parsed = schema && boundedParse(schema, answer);
  if (!parsed) return answer as Result;
  if (parsed.success) return parsed.data;
  const problems = describeProblems(parsed.error, ["answer"]);
  throw new UnusableAnswer(`"${endpoint}" does not keep to its schema (${problems})`);
}

/** Runs calls, or generators that make calls, side by side. The results are in their order. */
function* all<const Each extends readonly Asking<unknown>[]>(each: Each): Asking<Results<Each>> {
  const running = each.map((asking) => ({ asking, latest: asking.next() }));
  while (running.some(({ latest }) => !latest.done)) {
    const answers = [...(yield running.flatMap(({ latest }) => (latest.done ? [] : latest.value)))];
    for (const one of running) {
      if (!one.latest.done) one.latest = one.asking.next(answers.splice(0, one.latest.value.length));
    }
  }
  return running.map(({ latest }) => latest.value) as Results<Each>;
}

/** Calls to the endpoints that the server names, for `yield*` in `start`, `step` and `unreadable`. */
export const ask = { model, service, all };

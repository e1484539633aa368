import pMap from "p-map";
import type { JsonObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { EndpointError } from "../endpoints/errors.ts";
import { askModel } from "../endpoints/model.ts";
import type { Checkpoint, Role } from "./options.ts";
import type { Run } from "./setup.ts";

const MAX_FAILURES_IN_A_ROW = 8;
const LONGEST_WAIT_MS = 60_000;

export type Outcome = { text: string } | { error: string };
export type Usage = Record<"replies" | "prompt_tokens" | "completion_tokens" | "cut_short", number>;

export interface Sampler {
  usage: Usage;
  /** An outcome for each request, in their order. It throws if the endpoint has not given one reply. */
  askAll(requests: { prompt: string; sampling: JsonObject }[]): Promise<Outcome[]>;
}

/** Asks one checkpoint for replies in one role. Undefined in a dry run. */
export function samplerOf({ given, progress }: Run, role: Role, checkpoint: Checkpoint): Sampler | undefined {
  if (!given.players) return undefined;
  const { max_tokens, api_key, base_url } = given.players[role];
  const endpoint = { model: checkpoint.model, base_url: checkpoint.base_url ?? base_url, api_key };
  const label = `The ${role} ${checkpoint.model}`;
  const usage = { replies: 0, prompt_tokens: 0, completion_tokens: 0, cut_short: 0 };
  let failuresInARow = 0;

  async function ask(content: string, sampling: JsonObject, signal: AbortSignal): Promise<Outcome> {
    try {
      const reply = await askModel(
        endpoint,
        { max_tokens, ...sampling, ...given.extra_body, messages: [{ role: "user", content }] },
        {
          timeoutMs: given.timeout_s * 1000,
          retries: given.retries,
          longestWaitMs: LONGEST_WAIT_MS,
          answerBytes: LIMITS.batchBodyBytes,
          signal,
        },
      );
      failuresInARow = 0;
      usage.replies += 1;
      usage.prompt_tokens += reply.usage?.input_tokens ?? 0;
      usage.completion_tokens += reply.usage?.output_tokens ?? 0;
      usage.cut_short += Number(reply.finish_reason === "length");
      return { text: reply.message.content };
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      failuresInARow += Number(error.kind === "down");
      if (error.kind !== "hopeless" && failuresInARow < MAX_FAILURES_IN_A_ROW)
        return { error: error.message };
      throw new EndpointError(error.kind, `${label} failed: ${error.message}`);
    }
  }

  return {
    usage,
    async askAll(requests) {
      const bar = progress(label, requests.length);
      const controller = new AbortController();
      const outcomes = await pMap(
        requests,
        ({ prompt, sampling }) => ask(prompt, sampling, controller.signal).finally(() => bar.advance()),
        { concurrency: given.concurrency },
      ).finally(() => {
        controller.abort();
        bar.end();
      });
      const [first] = outcomes;
      if (usage.replies === 0 && first && "error" in first)
        throw new EndpointError("down", `${label} gave no reply: ${first.error}`);
      return outcomes;
    },
  };
}

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { markOf } from "./environments.ts";

/** Long enough that a kill finds calls in flight. */
const ANSWER_MS = 20;
export const TOKENS_A_REPLY = 7;

/** The mock model's guess at this step, counted from 1. */
export function guessAt(step: number): { guess: number } {
  return { guess: (4 * step) % 10 };
}

function completion({ messages }: { messages: { role: string }[] }): unknown {
  const step = messages.filter(({ role }) => role === "user").length;
  const message = { role: "assistant", content: JSON.stringify(guessAt(step)) };
  const usage = { prompt_tokens: 10 * step, completion_tokens: TOKENS_A_REPLY };
  return { choices: [{ index: 0, message, finish_reason: "stop" }], usage };
}

/** A model and the service `marker` on loopback, and the `ENDPOINTS` that names them. */
export async function startEndpoints(): Promise<{ setting: string; stop(): void }> {
  const server = createServer(async (request, response) => {
    // A kill may cut the request short.
    const body = await json(request).catch(() => undefined);
    if (!body) return response.destroy();
    await sleep(ANSWER_MS);
    const answer =
      request.url === "/mark" ? markOf(body) : completion(body as Parameters<typeof completion>[0]);
    return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    setting: JSON.stringify({
      marker: { url: `${url}/mark` },
      model: { base_url: `${url}/v1`, model: "mock" },
    }),
    stop: () => server.close().closeAllConnections(),
  };
}

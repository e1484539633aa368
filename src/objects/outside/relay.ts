import type { Call } from "../../core/outside/calls.ts";
import type { Bindings } from "../bindings.ts";
import { unavailable } from "../failures.ts";
import { logError } from "../log.ts";
import { remote } from "../rpc.ts";
import { type CallOutcome, makeCall } from "./call.ts";

/**
 * Cloudflare lets one request wait for the headers of six calls, and on the free plan make 50. So more calls
 * are shared out among relays: new host objects that store nothing. A relay answers at once with a stream,
 * so that its caller is not waiting for headers either.
 */
export interface Relay {
  /** The calls, and in the stream their outcomes, are JSON. */
  relay(calls: string): Promise<ReadableStream<Uint8Array>>;
}

export function relayCalls(bindings: Bindings, json: string): ReadableStream<Uint8Array> {
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  const callerGone = new AbortController();
  writer.closed.catch(() => callerGone.abort());
  const calls: Call[] = JSON.parse(json);
  Promise.all(calls.map((call) => makeCall(bindings, call, callerGone.signal)))
    .then(
      (outcomes) => writer.write(new TextEncoder().encode(JSON.stringify(outcomes))),
      (error: unknown) => callerGone.signal.aborted || logError("relay_failed", error),
    )
    .then(() => writer.close())
    // The caller has gone.
    .catch(() => {});
  return readable;
}

export function openRelay({ HOSTS }: Bindings, calls: Call[]): Promise<ReadableStream<Uint8Array>> {
  return remote<Relay>(HOSTS, HOSTS.newUniqueId()).relay(JSON.stringify(calls));
}

/** A stream that breaks can look as if it had ended, but then it is not JSON. */
export async function outcomesIn(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
): Promise<CallOutcome[]> {
  try {
    return await new Response(stream.pipeThrough(new IdentityTransformStream(), { signal })).json();
  } catch (error) {
    signal.throwIfAborted();
    throw unavailable(error);
  }
}

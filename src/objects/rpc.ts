import { DurableObject } from "cloudflare:workers";
import { type ErrorBody, GymError, tooLarge } from "../core/errors.ts";
import type { Bindings } from "./bindings.ts";
import { toGymError, Unavailable, unavailable } from "./failures.ts";
import { LONG_ARGUMENT_CHARS, LONG_REPLY_CHARS, packText, unpackText } from "./rpc-text.ts";

/** RPC drops an error's class and fields, so errors travel as values. */
type Reply = { value: unknown } | { error: ErrorBody; retryAfterSeconds?: number };
type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Cloudflare lets one request wait for this many calls at once, and queues the rest. */
export const CALLS_AT_ONCE = 6;
const MESSAGE_BYTES = 32 * 2 ** 20;
/** Millions of small values can outgrow a message although their JSON is within the body's limit. */
const MESSAGE_TOO_LARGE = /Serialized RPC .* limited to 32MiB/;

export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Value
    ? (...args: Args) => Promise<Awaited<Value>>
    : never;
};

/** A Durable Object whose `api` is called through `remote`. */
export abstract class RpcObject<Api extends object> extends DurableObject<Bindings> {
  protected abstract readonly api: Api;

  async serve(method: string, args: unknown[]): Promise<Reply> {
    try {
      const methods = this.api as Methods;
      // A newer Worker can reach an object that still runs older code.
      if (!methods[method]) throw new GymError("unavailable", "The server is being updated; retry");
      const unpacked = (await unpackText(args)) as unknown[];
      return { value: packText(await methods[method](...unpacked), LONG_REPLY_CHARS) };
    } catch (error) {
      const failure = toGymError(error, { method });
      const retryAfterSeconds = failure instanceof Unavailable ? failure.retryAfterSeconds : undefined;
      return { error: failure.toJSON(), retryAfterSeconds };
    }
  }
}

/** A stub on which each method of `Api` calls the object, and throws the error that it threw. */
export function remote<Api>(
  namespace: DurableObjectNamespace,
  id: DurableObjectId,
  beforeCall?: () => Promise<void>,
): Remote<Api> {
  async function call(method: string, args: unknown[]): Promise<unknown> {
    if (beforeCall) await beforeCall();
    const packed = packText(args, LONG_ARGUMENT_CHARS) as unknown[];
    let reply: Reply;
    try {
      // A new stub each time: one that has thrown may stay broken.
      reply = await (namespace.get(id) as unknown as RpcObject<object>).serve(method, packed);
    } catch (error) {
      throw MESSAGE_TOO_LARGE.test(String(error))
        ? tooLarge("The parsed request", MESSAGE_BYTES)
        : unavailable(error);
    }
    if ("value" in reply) return unpackText(reply.value);
    const { error, retryAfterSeconds } = reply;
    throw retryAfterSeconds
      ? new Unavailable(String(error.detail), retryAfterSeconds)
      : new GymError(error.code, error.detail);
  }
  return new Proxy({} as Remote<Api>, {
    get: (_target, method: string) =>
      method === "then" ? undefined : (...args: unknown[]) => call(method, args),
  });
}

/** Undefined if `hex` is not an id of this namespace. */
export function objectId(namespace: DurableObjectNamespace, hex: string): DurableObjectId | undefined {
  try {
    return namespace.idFromString(hex);
  } catch {
    return undefined;
  }
}

export type ObjectClass = new (ctx: DurableObjectState, bindings: Bindings) => DurableObject<Bindings>;

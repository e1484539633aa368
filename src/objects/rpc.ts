import { DurableObject } from "cloudflare:workers";
import { type ErrorBody, GymError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { Bindings } from "./bindings.ts";
import { toGymError, unavailable } from "./log.ts";

/** RPC drops an error's class and fields, so errors travel as values. */
type Reply = { value: unknown } | { error: ErrorBody };
type Methods = Record<string, (...args: unknown[]) => unknown>;

/** The longest list of strings in a reply, 1,024 of this length, fits RPC's 32 MiB at two bytes a character. */
const LONG_TEXT_CHARS = 12_000;

function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((child) => mapLeaves(child, change));
  if (!isObject(value) || value instanceof Uint8Array) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, mapLeaves(child, change)]));
}

/** One character beyond Latin-1 doubles a string's size in RPC, so long text travels as UTF-8. */
function packed(leaf: unknown): unknown {
  return typeof leaf === "string" && leaf.length > LONG_TEXT_CHARS ? new TextEncoder().encode(leaf) : leaf;
}

function unpacked(leaf: unknown): unknown {
  return leaf instanceof Uint8Array ? new TextDecoder().decode(leaf) : leaf;
}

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
      return { value: mapLeaves(await methods[method](...args), packed) };
    } catch (error) {
      return { error: toGymError(error, { method }).toJSON() };
    }
  }
}

/** A stub on which each method of `Api` calls the object, and throws the error that it threw. */
export function remote<Api>(namespace: DurableObjectNamespace, id: DurableObjectId): Remote<Api> {
  async function call(method: string, args: unknown[]): Promise<unknown> {
    let reply: Reply;
    try {
      // A new stub each time: one that has thrown may stay broken.
      reply = await (namespace.get(id) as unknown as RpcObject<object>).serve(method, args);
    } catch (error) {
      throw unavailable(error);
    }
    if ("error" in reply) throw new GymError(reply.error.code, reply.error.detail);
    return mapLeaves(reply.value, unpacked);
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

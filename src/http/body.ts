import { tooLarge } from "../core/errors.ts";
import { parseBody } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { parseLongBody } from "../objects/long-json.ts";
import { bodyTextOf, CHUNK_BYTES } from "../objects/streams.ts";
import { within } from "../objects/waiting.ts";

const MAX_DISCARDED_BYTES = 2 * LIMITS.bankBytes;
/** A shorter body is read whole, which is quicker. */
const LONG_BODY_BYTES = 4 * 2 ** 20;
const STALL_MS = 1000;

/** The body, if it is long or of unknown length. One that states a size over `limitBytes` is refused. */
export function longBodyOf(request: Request, limitBytes: number): ReadableStream<Uint8Array> | null {
  const stated = request.headers.get("content-length");
  if (Number(stated) > limitBytes) throw tooLarge("The body", limitBytes);
  return stated === null || Number(stated) > LONG_BODY_BYTES ? request.body : null;
}

export async function readText(request: Request, limitBytes: number): Promise<string> {
  const body = longBodyOf(request, limitBytes);
  if (!body) return request.text();
  let text = "";
  for await (const chunk of bodyTextOf(body, limitBytes)) text += chunk;
  return text;
}

export async function readJson(request: Request, limitBytes: number): Promise<unknown> {
  const body = longBodyOf(request, limitBytes);
  return body ? parseLongBody(bodyTextOf(body, limitBytes)) : parseBody(await request.text());
}

/** Streams the body to `use`. If that fails, the rest of the body is left for `discardBody`. */
export async function streamBody<T>(
  { body }: Request,
  use: (stream: ReadableStream<Uint8Array>) => Promise<T>,
): Promise<T> {
  const reader = (body ?? new Blob([]).stream()).getReader({ mode: "byob" });
  let reading: Promise<unknown> | undefined;
  let isOver = false;
  const stream = new ReadableStream({
    type: "bytes",
    async pull(controller): Promise<void> {
      if (isOver) return controller.error(new Error("The body is not wanted any more"));
      const read = reader.read(new Uint8Array(CHUNK_BYTES));
      reading = read;
      const { done, value } = await read;
      if (!done) return controller.enqueue(value);
      controller.close();
      controller.byobRequest?.respond(0);
    },
  });
  try {
    return await use(stream);
  } catch (error) {
    isOver = true;
    // A reader cannot be released during a read.
    if (!reading || (await within(STALL_MS, reading).catch(() => undefined))) reader.releaseLock();
    throw error;
  }
}

/**
 * Reads what is left of a refused body. Most clients send all of it before they read the reply, and
 * would otherwise see a reset connection in place of the reason.
 */
export async function discardBody({ body }: Request): Promise<void> {
  if (!body || body.locked) return;
  const reader = body.getReader();
  for (let bytes = 0; bytes < MAX_DISCARDED_BYTES; ) {
    const read = await within(STALL_MS, reader.read()).catch(() => undefined);
    if (!read || read.done) return;
    bytes += read.value.length;
  }
}

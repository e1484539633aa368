import { tooLarge } from "../core/errors.ts";
import { parseJson } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { within } from "../objects/waiting.ts";

const MAX_DISCARDED_BYTES = 2 * LIMITS.bankBytes;
/** By default a stream is read 4 KB at a time, and most of the CPU goes on passing those on. */
const CHUNK_BYTES = 64 * 1024;
const STALL_MS = 1000;

export async function readText(request: Request, limitBytes: number): Promise<string> {
  const stated = request.headers.get("content-length");
  if (Number(stated) > limitBytes) throw tooLarge("The body", limitBytes);
  if (stated !== null || !request.body) return request.text();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // The stream stays open after a refusal, for `discardBody`.
  for await (const chunk of request.body.values({ preventCancel: true })) {
    bytes += chunk.length;
    if (bytes > limitBytes) throw tooLarge("The body", limitBytes);
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

export async function readJson(request: Request, limitBytes: number): Promise<unknown> {
  const text = await readText(request, limitBytes);
  return text.trim() === "" ? {} : parseJson(text, "The body");
}

/** Streams the body to `use`. If that fails, the rest of the body is left for `discardBody`. */
export async function streamBody<T>(
  { body }: Request,
  use: (stream: ReadableStream<Uint8Array>) => Promise<T>,
): Promise<T> {
  const reader = (body ?? new Blob([]).stream()).getReader({ mode: "byob" });
  let reading: Promise<unknown> = Promise.resolve();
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
    if (await within(STALL_MS, reading).catch(() => undefined)) reader.releaseLock();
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

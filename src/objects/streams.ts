import { tooLarge } from "../core/errors.ts";
import { decodeWithin } from "../core/text-pieces.ts";

/** By default workerd reads a stream 4 KB at a time, and most of the CPU goes on passing those on. */
export const CHUNK_BYTES = 64 * 1024;

/** The bytes of a stream from another object. They share one buffer, so use each chunk before asking for the next. */
export async function* chunksOf(
  stream: ReadableStream<Uint8Array>,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader({ mode: "byob" });
  try {
    for (let buffer = new ArrayBuffer(chunkBytes); ; ) {
      const { done, value } = await reader.readAtLeast(chunkBytes, new Uint8Array(buffer));
      if (value?.length) yield value;
      if (done) return;
      buffer = value.buffer as ArrayBuffer;
    }
  } finally {
    reader.releaseLock();
  }
}

/** A request's text as it arrives. After a refusal the rest of the stream can still be read. */
export function bodyTextOf(body: ReadableStream<Uint8Array>, limitBytes: number): AsyncGenerator<string> {
  return decodeWithin(body.values({ preventCancel: true }), limitBytes, (bytes) =>
    tooLarge("The body", bytes),
  );
}

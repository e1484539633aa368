import { GymError } from "../core/errors.ts";
import { logError } from "../objects/log.ts";
import { JSON_LINES } from "./route.ts";

/** An object that was reset answers again at once, or nearly. */
const RETRY_DELAYS_MS = [50, 250, 1000];
const LINE_END = "}\n";

interface Page {
  /** Whole lines, each a JSON object. */
  lines: string;
  next_cursor: number | null;
}

type ReadPage = (cursor: number | undefined) => Promise<Page>;

async function readPatiently(readPage: ReadPage, cursor: number): Promise<Page> {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await readPage(cursor);
    } catch (error) {
      if (!(error instanceof GymError && error.code === "unavailable")) throw error;
      await scheduler.wait(delayMs);
    }
  }
  return readPage(cursor);
}

/**
 * Streams JSON Lines a page at a time. The first lines are read at once, so that their error has a status.
 *
 * A stream that fails can reach the caller as if it had ended well. So the end of each page's last line is
 * held back until the next page is there: a reply that is cut off ends inside a line, and does not parse.
 */
export async function streamLines(readPage: ReadPage): Promise<Response> {
  const encoder = new TextEncoder();
  let page = await readPage(undefined);
  while (page.lines === "" && page.next_cursor !== null) page = await readPage(page.next_cursor);
  let heldBack = "";
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const text = heldBack + page.lines;
      if (page.next_cursor === null) {
        controller.enqueue(encoder.encode(text));
        return controller.close();
      }
      heldBack = text.slice(-LINE_END.length);
      controller.enqueue(encoder.encode(text.slice(0, -LINE_END.length)));
      try {
        page = await readPatiently(readPage, page.next_cursor);
      } catch (error) {
        logError("stream_cut_off", error);
        // Not `error`, which would drop what is queued, and with it perhaps the half line.
        controller.close();
      }
    },
  });
  return new Response(body, { headers: { "content-type": JSON_LINES } });
}

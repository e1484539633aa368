import type { GymError } from "../../core/errors.ts";
import { toGymError } from "../../objects/failures.ts";
import { randomHex } from "../../objects/random.ts";
import { within } from "../../objects/waiting.ts";

const ID_BYTES = 16;
/** The clients refuse a long line. */
const CHUNK_CHARS = 4096;
/** The clients give up after 30 silent seconds. */
export const KEEP_ALIVE_MS = 10_000;

/** How a task ended: with a value, with none, or with an error. */
export interface Outcome {
  value?: object;
  error?: GymError;
}

export function newTaskId(): string {
  return randomHex(ID_BYTES);
}

export function outcomeOf(work: Promise<object>): Promise<Outcome> {
  return work.then(
    (value) => ({ value }),
    (error: unknown) => ({ error: toGymError(error) }),
  );
}

function event(name: string, data: string): string {
  return `event: ${name}\ndata: ${data}\n\n`;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** The clients strip white space from the start of each piece, and a cut must not split a character. */
function valueEvents(value: object | undefined): string {
  const text = JSON.stringify(value)?.replace(/[^ -~]/g, escaped) ?? "";
  let events = "";
  for (let start = 0; ; start += CHUNK_CHARS) {
    const piece = text.slice(start, start + CHUNK_CHARS).replace(/^ /, escaped);
    if (start + CHUNK_CHARS >= text.length) return events + event("end", piece);
    events += event("chunk", piece);
  }
}

async function* eventsOf(taskId: string, start: () => Promise<Outcome>): AsyncGenerator<string> {
  // The id leaves before the work begins: a client that loses the stream needs it to avoid a second step.
  yield event("task_id", taskId);
  const work = start();
  let outcome = await within(KEEP_ALIVE_MS, work);
  while (!outcome) {
    yield ": keep-alive\n\n";
    outcome = await within(KEEP_ALIVE_MS, work);
  }
  if (!outcome.error) yield valueEvents(outcome.value);
  // An `error` event is final, so an outage just ends the stream: the client then retries with the id.
  else if (outcome.error.code !== "unavailable")
    yield event("error", outcome.error.message.replace(/\s+/g, " "));
}

/** A task as server-sent events: its id, then its value as JSON in pieces. */
export function taskStream(taskId: string, start: () => Promise<Outcome>): Response {
  const events = eventsOf(taskId, start);
  const encoder = new TextEncoder();
  const body = new ReadableStream(
    {
      async pull(controller): Promise<void> {
        const { done, value } = await events.next();
        if (done) controller.close();
        else controller.enqueue(encoder.encode(value));
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, {
    // Compression would hold the first event back.
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "content-encoding": "identity",
    },
  });
}

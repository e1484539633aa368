import type { ComponentChildren, VNode } from "preact";
import { GymClientError } from "../../client/index.ts";
import { type Loading, retryAll } from "../loading.ts";
import { Button } from "./controls.tsx";
import { KeyForm } from "./key-form.tsx";

const HEADLINES = new Map([
  [0, "The server does not answer"],
  [401, "This server needs a key"],
  [403, "This is not allowed"],
  [404, "Not found"],
  [409, "That cannot be done now"],
  [413, "That is too large"],
  [422, "The server refused that"],
  [429, "Too many requests"],
]);

export function statusOf(error: unknown): number | undefined {
  return error instanceof GymClientError ? error.status : undefined;
}

/** For `catch`: a 404 becomes null, and any other error is thrown again. */
export function nullIfNotFound(error: unknown): null {
  if (statusOf(error) !== 404) throw error;
  return null;
}

export function Problem({ error, retry }: { error: Error | undefined; retry?(): void }): VNode | null {
  if (!error) return null;
  const status = statusOf(error) ?? -1;
  const wantsKey = status === 401 || (status === 403 && retry !== undefined);
  return (
    <div class={`notice ${wantsKey ? "" : "bad"}`}>
      <div role="alert">
        <strong>{HEADLINES.get(status) ?? "Something went wrong"}</strong>
        <p>{error.message}</p>
      </div>
      {wantsKey ? <KeyForm /> : retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

export function Waiting(): VNode {
  return (
    <div class="waiting" role="status">
      Loading…
    </div>
  );
}

/** A failed refresh stands above the last answer, which stays in view. */
export function Loaded<Data>(props: { from: Loading<Data>; children(data: Data): ComponentChildren }): VNode {
  const { data, error } = props.from;
  return (
    <>
      <Problem error={error} retry={retryAll} />
      {data === undefined ? !error && <Waiting /> : props.children(data)}
    </>
  );
}

/** Like `Loaded`, for data that depends on the address. Stale data is dimmed, and hidden if the next load fails. */
export function Fresh<Data>(props: { from: Loading<Data>; children(data: Data): ComponentChildren }): VNode {
  const { from, children } = props;
  return (
    <div class="stack fresh" aria-busy={from.isStale && !from.error}>
      <Loaded from={from.isStale && from.error ? { ...from, data: undefined } : from}>{children}</Loaded>
    </div>
  );
}

/** What a reader must know before quoting the figures beside it. */
export function Warnings({ title, lines }: { title: string; lines: string[] }): VNode | null {
  if (lines.length === 0) return null;
  return (
    <div class="notice warn" role="note" aria-label={title}>
      <strong>{title}</strong>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

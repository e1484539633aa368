import type { ComponentChildren, VNode } from "preact";
import { GymClientError } from "../../client/index.ts";
import type { Loading } from "../loading.ts";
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
  const { data, error, reload } = props.from;
  return (
    <>
      <Problem error={error} retry={reload} />
      {data === undefined ? !error && <Waiting /> : props.children(data)}
    </>
  );
}

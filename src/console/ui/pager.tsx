import type { VNode } from "preact";
import type { Loading } from "../loading.ts";
import { useAddressList, wholeNumber } from "../navigation.ts";

/** Where the page on show begins. The server only goes forward, so the address keeps every cursor on the way here. */
export function useCursor(): number | undefined {
  const [trail] = useAddressList("cursor");
  return wholeNumber(trail.at(-1));
}

/** Its buttons never move or vanish, so a second click and the keyboard's focus stay on the same one. */
export function Pager({ from }: { from: Loading<{ next_cursor: number | null }> }): VNode | null {
  const next = from.data?.next_cursor ?? null;
  const [trail, setTrail] = useAddressList("cursor");
  if (trail.length === 0 && next === null) return null;
  const button = (name: string, target: string[] | false): VNode => (
    <button type="button" aria-disabled={!target} onClick={() => target && setTrail(target)}>
      {name}
    </button>
  );
  return (
    <div class="row end">
      <span class="muted">Page {trail.length + 1}</span>
      {button("First", trail.length > 0 && [])}
      {button("Previous", trail.length > 0 && trail.slice(0, -1))}
      {button("Next", next !== null && !from.isStale && [...trail, String(next)])}
    </div>
  );
}

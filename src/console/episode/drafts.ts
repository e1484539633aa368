import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";

type Store = [drafts: ReadonlyMap<string, unknown>, change: (name: string, value: unknown) => void];

/** What has been typed or chosen in one episode and not sent yet, by name. A sample item has none. */
export const Drafts = createContext<Store>([new Map(), () => {}]);

export function useDraftStore(): Store {
  const [drafts, setDrafts] = useState<Store[0]>(new Map());
  return [drafts, (name, value) => setDrafts((before) => new Map(before).set(name, value))];
}

/** Like `useState`, but the value outlives its form, which goes away with its tab or at an earlier step. */
export function useDraft<Value>(name: string, blank: Value): [Value, (value: Value) => void] {
  const [drafts, change] = useContext(Drafts);
  return [drafts.has(name) ? (drafts.get(name) as Value) : blank, (value) => change(name, value)];
}

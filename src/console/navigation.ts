import { useState } from "preact/hooks";
import { useWindowEvent } from "./loading.ts";

/** Pages live after the `#`, because the paths belong to the API. It also keeps episode ids out of referrers. */
export interface Route {
  path: string[];
  query: URLSearchParams;
}

type Query = Record<string, string | number | undefined>;

export function link(path: readonly (string | number)[], query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function currentRoute(): Route {
  const [path = "", ...search] = location.hash.slice(1).split("?");
  return { path: path.split("/").filter(Boolean).map(decoded), query: new URLSearchParams(search.join("?")) };
}

export function go(path: readonly (string | number)[], query?: Query): void {
  location.hash = link(path, query);
}

/** Changes the page's own settings, and leaves no entry for the Back button. */
export function setQuery(changes: Query): void {
  const { path, query } = currentRoute();
  history.replaceState(null, "", link(path, { ...Object.fromEntries(query), ...changes }));
  dispatchEvent(new Event("hashchange"));
}

/** A list in the address, such as the ids of runs. */
export function useAddressList(name: string): [string[], (values: string[]) => void] {
  const [text, setText] = useAddress(name);
  return [text.split(".").filter(Boolean), (values) => setText(values.join("."))];
}

export function wholeNumber(text: string | null | undefined): number | undefined {
  return text && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useWindowEvent("hashchange", () => setRoute(currentRoute()));
  return route;
}

/**
 * Page state that lives in the address, so that a reload, Back or a shared link shows the same. The second argument
 * is the default, or a list of the allowed values with the default first. An unknown value reads as the default, and
 * the default is not written to the address.
 */
export function useAddress(name: string, fallback?: string): [string, (value: string) => void];
export function useAddress<Value extends string>(
  name: string,
  choices: readonly Value[],
): [Value, (value: Value) => void];
export function useAddress(
  name: string,
  allowed: string | readonly string[] = "",
): [string, (value: string) => void] {
  const given = useRoute().query.get(name);
  const fallback = typeof allowed === "string" ? allowed : (allowed[0] ?? "");
  const isAllowed = given !== null && (typeof allowed === "string" || allowed.includes(given));
  return [
    isAllowed ? given : fallback,
    (value) => setQuery({ [name]: value === fallback ? undefined : value }),
  ];
}

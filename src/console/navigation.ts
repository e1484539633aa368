import { useLayoutEffect, useState } from "preact/hooks";

/** Pages live after the `#`, because the paths belong to the API. It also keeps episode ids out of referrers. */
export interface Place {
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

function currentPlace(): Place {
  const [path = "", ...search] = location.hash.slice(1).split("?");
  return { path: path.split("/").filter(Boolean).map(decoded), query: new URLSearchParams(search.join("?")) };
}

export function go(path: readonly (string | number)[], query?: Query): void {
  location.hash = link(path, query);
}

/** Changes the page's own settings, and leaves no entry for the Back button. */
export function setQuery(changes: Query): void {
  const { path, query } = currentPlace();
  history.replaceState(null, "", link(path, { ...Object.fromEntries(query), ...changes }));
  dispatchEvent(new Event("hashchange"));
}

export function wholeNumber(text: string | null | undefined): number | undefined {
  return text && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useLayoutEffect(() => {
    const follow = (): void => setPlace(currentPlace());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return place;
}

import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { GymClient, type Role } from "../client/index.ts";
import { useLoad, useWindowEvent } from "./loading.ts";

const KEY_ENTRY = "edge-gym.key";
/** Long enough for a hiccup, and short enough that a person soon learns of an outage. */
const RETRY_FOR_MS = 2000;
const TIMEOUT_MS = 30_000;

export interface Session {
  client: GymClient;
  hasKey: boolean;
  /** Undefined until the server has said it. */
  role: Role | undefined;
  /** Keeps the key for this tab or, if `remember`, on this device. An empty key is forgotten, in every tab. */
  setKey(key: string, remember: boolean): void;
}

export const SessionContext = createContext(undefined as unknown as Session);

export function useSession(): Session {
  return useContext(SessionContext);
}

/** False until the server has said so, so that a page never offers what it would refuse. */
export function useIsAdmin(): boolean {
  return useSession().role === "admin";
}

export function clientWith(key: string): GymClient {
  return new GymClient({ url: location.origin, key, retryForMs: RETRY_FOR_MS, timeoutMs: TIMEOUT_MS });
}

function storedKey(): string {
  return sessionStorage.getItem(KEY_ENTRY) ?? localStorage.getItem(KEY_ENTRY) ?? "";
}

function storeKey(key: string, remember: boolean): void {
  sessionStorage.removeItem(KEY_ENTRY);
  localStorage.removeItem(KEY_ENTRY);
  if (key) (remember ? localStorage : sessionStorage).setItem(KEY_ENTRY, key);
}

/** The session of this tab, and its key. */
export function useKeyedSession(): [Session, string] {
  const [key, setKey] = useState(storedKey);
  const client = useMemo(() => clientWith(key), [key]);
  // A tab cannot clear another tab's sessionStorage, so it asks the others to forget the key.
  const forgetChannel = useMemo(() => new BroadcastChannel(KEY_ENTRY), []);
  function keep(next: string, remember: boolean): void {
    storeKey(next, remember);
    setKey(next);
  }
  useLayoutEffect(() => {
    forgetChannel.onmessage = () => keep("", false);
  }, []);
  useWindowEvent("storage", () => setKey(storedKey()));
  useWindowEvent("pageshow", () => setKey(storedKey()));
  const identity = useLoad(() => client.whoami(), [client]);
  const role = identity.isStale ? undefined : identity.data?.role;
  const session = useMemo<Session>(
    () => ({
      client,
      role,
      hasKey: key !== "",
      setKey(next, remember) {
        keep(next, remember);
        if (next === "") forgetChannel.postMessage("forget");
      },
    }),
    [client, role],
  );
  return [session, key];
}

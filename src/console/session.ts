import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { GymClient } from "../client/index.ts";
import { useLoad } from "./loading.ts";

const KEY_ENTRY = "edge-gym.key";
/** Long enough for a hiccup, and short enough that a person soon learns of a server that is away. */
const RETRY_FOR_MS = 2000;
const TIMEOUT_MS = 30_000;

export interface Session {
  client: GymClient;
  hasKey: boolean;
  /** Keeps the key for this tab or, if `remember`, on this device. An empty key is forgotten. */
  setKey(key: string, remember: boolean): void;
}

export const SessionContext = createContext(undefined as unknown as Session);

export function useSession(): Session {
  return useContext(SessionContext);
}

/** False until the server has said so, so that a page never offers what it would refuse. */
export function useIsAdmin(): boolean {
  const { client } = useSession();
  return useLoad(() => client.whoami(), [client]).data?.role === "admin";
}

export function clientWith(key: string): GymClient {
  return new GymClient({ url: location.origin, key, retryForMs: RETRY_FOR_MS, timeoutMs: TIMEOUT_MS });
}

export function storedKey(): string {
  return sessionStorage.getItem(KEY_ENTRY) ?? localStorage.getItem(KEY_ENTRY) ?? "";
}

export function storeKey(key: string, remember: boolean): void {
  sessionStorage.removeItem(KEY_ENTRY);
  localStorage.removeItem(KEY_ENTRY);
  if (key) (remember ? localStorage : sessionStorage).setItem(KEY_ENTRY, key);
}

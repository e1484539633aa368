import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { GymClientError } from "../client/index.ts";

const POLL_MS = 2000;
const IDLE_POLL_MS = 15_000;
const RETRY_EVENT = "edge-gym.retry";

export interface Loading<Data> {
  /** The last answer. It stays while the next is on its way, so that the page does not flash. */
  data?: Data;
  error?: Error;
  /** `data` was loaded for earlier inputs. */
  isStale: boolean;
  reload(): Promise<void>;
}

/** Listens to the window for as long as the component is on the page. */
export function useWindowEvent(type: string, listener: () => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const call = (): void => latest.current();
    addEventListener(type, call);
    return () => removeEventListener(type, call);
  }, [type]);
}

/** An outage breaks several parts of a page, so one "Try again" is for them all. */
export function retryAll(): void {
  dispatchEvent(new Event(RETRY_EVENT));
}

/** Calls `action` once, after `ms` and while the tab is visible. A change of `resetKey` starts the wait again. */
function useDelay(action: () => void, ms: number | undefined, resetKey: unknown): void {
  useEffect(() => {
    if (ms === undefined) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      action();
    }, ms);
    return () => clearInterval(timer);
  }, [ms, resetKey]);
}

/** Loads again when `inputs` change; and every two seconds while `isLive` holds or the error is retryable. */
export function useLoad<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  isLive?: (data: Data) => boolean,
): Loading<Data> {
  const [state, setState] = useState<{ data?: Data; error?: Error; loadedFor?: unknown[] }>({});
  const latest = useRef({ load, inputs, requestNumber: 0 }).current;
  Object.assign(latest, { load, inputs });

  async function reload(): Promise<void> {
    const requestNumber = ++latest.requestNumber;
    const loadedFor = latest.inputs;
    try {
      const data = await latest.load();
      if (requestNumber === latest.requestNumber) setState({ data, loadedFor });
    } catch (error) {
      if (requestNumber === latest.requestNumber)
        setState((before) => ({ ...before, error: error as Error }));
    }
  }

  const { data, error, loadedFor } = state;
  const mayChange = error
    ? error instanceof GymClientError && error.retryable
    : data !== undefined && isLive?.(data);
  useLayoutEffect(() => void reload(), inputs);
  useDelay(reload, mayChange ? POLL_MS : undefined, state);
  useWindowEvent(RETRY_EVENT, () => error && reload());
  const isStale = loadedFor?.some((input, index) => !Object.is(input, inputs[index])) ?? false;
  return { data, error, isStale, reload };
}

/** Like `useLoad`, for data that others can change: it also loads every 15 seconds, and on a return to the tab. */
export function useWatch<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  isLive?: (data: Data) => boolean,
): Loading<Data> {
  const loading = useLoad(load, inputs, isLive);
  useDelay(loading.reload, IDLE_POLL_MS, loading.data);
  useWindowEvent("focus", loading.reload);
  return loading;
}

export interface Work {
  busy: boolean;
  error?: Error;
  /** Does nothing while earlier work is under way, so a double click counts once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useWork(): Work {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    running.current = false;
  }
  useWindowEvent(RETRY_EVENT, () => state.error && setState({ busy: false }));
  return { ...state, run };
}

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const POLL_MS = 2000;

export interface Loading<Data> {
  /** The last answer. It stays while the next is on its way, so that the page does not flash. */
  data?: Data;
  error?: Error;
  reload(): Promise<void>;
}

/** Loads again when `inputs` change and, while the tab is seen and `isLive` holds, every two seconds. */
export function useLoad<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  isLive?: (data: Data) => boolean,
): Loading<Data> {
  const [state, setState] = useState<{ data?: Data; error?: Error }>({});
  const latest = useRef({ load, turn: 0 }).current;
  latest.load = load;

  async function reload(): Promise<void> {
    const turn = ++latest.turn;
    try {
      const data = await latest.load();
      if (turn === latest.turn) setState({ data });
    } catch (error) {
      if (turn === latest.turn) setState(({ data }) => ({ data, error: error as Error }));
    }
  }

  useLayoutEffect(() => void reload(), inputs);
  useEffect(() => {
    if (state.data === undefined || !isLive?.(state.data)) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      reload();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [state]);
  return { ...state, reload };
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
  return { ...state, run };
}

import { Lane, type LaneOptions } from "./lane.ts";
import type { Schedule } from "./schedule.ts";

/** Plays a schedule in this process, until every episode has ended or it stops. */
export function playInProcess(
  schedule: Schedule,
  options: Pick<LaneOptions, "server" | "player" | "isNew">,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const awake = new Set<number>();
    const timers = new Set<ReturnType<typeof setTimeout>>();
    let hasFailed = false;

    function end(settle: () => void): void {
      for (const timer of timers) clearTimeout(timer);
      settle();
    }

    /** A lane calls this between any two pieces of its work, which is when the schedule changes. */
    function wakeLanes(): boolean {
      for (const lane of schedule.busyLanes) {
        if (hasFailed || awake.has(lane)) continue;
        awake.add(lane);
        queueMicrotask(() => run(lane));
      }
      if (schedule.busyLanes.length === 0) end(resolve);
      return hasFailed;
    }

    async function run(lane: number): Promise<void> {
      try {
        const waitMs = await new Lane({ ...options, lane, schedule, mustYield: wakeLanes }).run();
        if (waitMs === undefined) awake.delete(lane);
        else if (!hasFailed) timers.add(setTimeout(() => run(lane), waitMs));
        wakeLanes();
      } catch (error) {
        hasFailed = true;
        end(() => reject(error));
      }
    }

    schedule.start();
    wakeLanes();
  });
}

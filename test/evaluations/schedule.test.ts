import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Random } from "../../src/core/random.ts";
import { Schedule } from "../../src/engine/schedule.ts";
import { firstState } from "../../src/engine/state.ts";

const LIMITED = { kind: "down", status: 429, message: "429" };
const usage = { input_tokens: 1, output_tokens: 0, reasoning_tokens: 0, usd: null };
const reply = { message: { role: "assistant", content: "x" }, finish_reason: "stop", usage };

function started(episodes, concurrency, rules = {}) {
  const runs = [{ run_id: "a", env: "a", created_at: "", episodes }];
  const all = { runs, retries: 2, rateRetries: 4, isUnattended: true, ...rules };
  const schedule = new Schedule(firstState(concurrency, {}), all, new Map());
  schedule.start();
  return schedule;
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("429s that name no wait are outwaited for more than a minute", () => {
  const schedule = started(1, 1, { isUnattended: false });
  const since = Date.now();
  for (let job = schedule.take(0); job; job = schedule.take(0)) {
    vi.advanceTimersByTime(job.waitMs);
    schedule.permit(0, 0);
    schedule.failed(0, 0, LIMITED);
  }
  expect(Date.now() - since).toBeGreaterThan(75_000);
  expect(schedule.state.stopped).toContain("429");
});

test("a burst of 429s halves the concurrency once, and replies bring it back", () => {
  const schedule = started(1000, 64);
  for (const lane of schedule.busyLanes) schedule.permit(lane, lane);
  for (const lane of schedule.busyLanes) schedule.failed(lane, lane, LIMITED);
  expect(schedule.busyLanes.filter((lane) => schedule.permit(lane, lane))).toHaveLength(32);
  for (let step = 0; step < 500; step++) schedule.replied(0, 0, { step, sample: 0, reply });
  expect(schedule.busyLanes).toHaveLength(64);
});

test("a wait of more than ten minutes pauses it, and says so", () => {
  const schedule = started(5, 1);
  schedule.failed(0, 0, { ...LIMITED, retryAfterMs: 3_600_000 });
  expect([schedule.busyLanes, schedule.state.stopped]).toEqual([[], "429. It asks for a wait of 3600 s"]);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  "each episode ends once under faults and repeated calls (seed %i)",
  (seed) => {
    const random = new Random("schedule", seed);
    const schedule = started(60, 6);
    const ended = [];
    let paid = 0;
    const perhapsTwice = (call) => {
      for (let times = random.int(1, 2); times > 0; times--) call();
    };
    for (let step = 0; schedule.state.ended < 60; step++) {
      if (schedule.busyLanes.length === 0) {
        expect(schedule.state.stopped).toBeDefined();
        schedule.start({ budget: { tokens: paid + 20 } });
      }
      const lane = random.pick(schedule.busyLanes);
      const { number, isGivenUp } = schedule.take(lane);
      if (!isGivenUp && !schedule.permit(lane, number)) continue;
      if (!isGivenUp && random.chance(0.4)) {
        schedule.failed(
          lane,
          number,
          random.pick([LIMITED, ...["down", "refused", "hopeless"].map((kind) => ({ kind, message: kind }))]),
        );
        continue;
      }
      paid += 1;
      perhapsTwice(() => schedule.replied(lane, number, { step, sample: 0, reply }));
      if (random.chance(0.5) || !schedule.take(lane)) continue;
      ended.push(number);
      perhapsTwice(() => schedule.ended(lane, number, { score: 1 }));
    }
    expect(ended.sort((a, b) => a - b)).toEqual([...Array(60).keys()]);
    expect(schedule.state).toMatchObject({
      stopped: undefined,
      queue: [],
      aside: [],
      tally: { replies: paid },
    });
  },
);

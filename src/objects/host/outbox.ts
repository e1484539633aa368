import type { Gym } from "../bindings.ts";
import type { Delivery } from "../run/delivery.ts";
import { runStub } from "../run/stub.ts";
import type { Cohort } from "./cohort.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { lastRecord, trajectoryOf } from "./replies.ts";
import { memberOfOutboxKey, outboxKey } from "./row-keys.ts";

const DELIVERIES_PER_PASS = 512;
/** In characters: with one more episode of 8 MB, a pass stays well within an RPC's 32 MiB. */
const PASS_CHARS = 3_000_000;

function deliveryOf(cohort: Cohort, member: number): Delivery {
  const { plan, run, reset, bank } = cohort.header;
  const { step, settled, verdict } = lastRecord(cohort, member);
  return {
    number: (run?.first_number ?? 0) + member,
    episode_id: cohort.header.ids[member] as string,
    settled: settled === true,
    task_id: plan.task_id,
    level: plan.level,
    rules: plan.rules,
    item_id: plan.item_id,
    bank,
    seed: plan.seed,
    tags: (reset.tags as string[] | undefined) ?? [],
    step_count: step,
    verdict,
    trajectory: JSON.stringify(trajectoryOf(cohort, member, false)),
  };
}

/** Ended episodes that their runs have yet to receive. Each has a mark, committed with its last step. */
export class Outbox {
  readonly #gym: Gym;
  readonly #cohorts: CohortCache;

  constructor(gym: Gym, cohorts: CohortCache) {
    this.#gym = gym;
    this.#cohorts = cohorts;
  }

  isUndelivered(cohort: number, firstMember: number, lastMember: number): boolean {
    const { journal } = this.#cohorts;
    return journal.highestKeys(outboxKey(cohort, lastMember), outboxKey(cohort, firstMember), 1).length > 0;
  }

  #waiting(): number[] {
    return this.#cohorts.journal.highestKeys(-Number.MAX_SAFE_INTEGER, -1, DELIVERIES_PER_PASS);
  }

  /** Sends the first of these outbox entries, as many as fit a pass, and returns the rest. */
  async #deliverSome(keys: number[]): Promise<number[]> {
    const byRun = new Map<string, { keys: number[]; deliveries: Delivery[] }>();
    let [taken, chars] = [0, 0];
    for (const key of keys) {
      if (chars > PASS_CHARS) break;
      taken += 1;
      const { cohort: number, member } = memberOfOutboxKey(key);
      const cohort = this.#cohorts.find(number);
      if (!cohort?.header.run || !cohort.header.ids[member] || !cohort.head(member).done) {
        this.#cohorts.journal.removeRanges([[key, key]]);
        continue;
      }
      const delivery = deliveryOf(cohort, member);
      chars += delivery.trajectory.length;
      const parcel = byRun.get(cohort.header.run.run_id) ?? { keys: [], deliveries: [] };
      byRun.set(cohort.header.run.run_id, parcel);
      parcel.keys.push(key);
      parcel.deliveries.push(delivery);
    }
    const sent = await Promise.allSettled(
      [...byRun].map(async ([runId, parcel]) => {
        await runStub(this.#gym.bindings, runId).receive(parcel.deliveries);
        this.#cohorts.journal.removeRanges(parcel.keys.map((key) => [key, key]));
      }),
    );
    const failure = sent.find((outcome) => outcome.status === "rejected");
    if (failure) throw failure.reason;
    return keys.slice(taken);
  }

  /** Delivers these members now. A run counts an episode once, however often it arrives. */
  async deliver(members: readonly { cohort: number; member: number }[]): Promise<void> {
    let keys = members.map(({ cohort, member }) => outboxKey(cohort, member));
    while (keys.length > 0) keys = await this.#deliverSome(keys);
  }

  /** Delivers some episodes, and returns whether more are waiting. */
  async deliverNext(): Promise<boolean> {
    await this.#deliverSome(this.#waiting());
    return this.#waiting().length > 0;
  }
}

import type { Rules } from "../../core/environment.ts";
import type { Seed, Verdict } from "../../core/episode.ts";
import type { ReplyCounts } from "../../core/reply-counts.ts";
import type { BankVersion, Unfollowed } from "../../core/wire.ts";

/** An ended episode on its way to its run. With no verdict, it failed through a fault of the server. */
export interface Delivery {
  number: number;
  episode_id: string;
  settled: boolean;
  task_id: string | null;
  level?: number;
  rules: Rules;
  item_id: string | null;
  bank?: BankVersion;
  seed: Seed | null;
  tags: string[];
  step_count: number;
  verdict?: Verdict;
  /** Missing if the episode was lost, or its host runs release 0.1.0. */
  replies?: ReplyCounts;
  unfollowed?: Unfollowed;
  /** JSON. */
  trajectory: string;
}

/** Stands in for an episode that the run admitted and its host never stored. */
export function lostDelivery({ number, episode_id }: Pick<Delivery, "number" | "episode_id">): Delivery {
  const unknown = { task_id: null, item_id: null, seed: null, rules: "strict" } as const;
  return { ...unknown, number, episode_id, settled: true, tags: [], step_count: 0, trajectory: "" };
}

/** An environment's facts are the one part of an episode's entry that can outgrow a row. */
export function withoutFacts(delivery: Delivery): Delivery {
  return { ...delivery, verdict: delivery.verdict && { ...delivery.verdict, facts: undefined } };
}

/** In a sealed run an abandoned episode scores 0, whatever the environment makes of it. */
export function countedVerdict(
  { verdict, settled }: { verdict?: Verdict; settled?: boolean },
  sealed: boolean,
): Verdict | undefined {
  return verdict && settled && sealed ? { ...verdict, score: 0, passed: false } : verdict;
}

import { digest } from "../../core/json.ts";
import type { Caller, Gym } from "../bindings.ts";
import { answerCalls, type Computation } from "../outside/computation.ts";
import { checkMayAsk } from "../outside/failures.ts";
import type { Cohort } from "./cohort.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { unknownEpisode } from "./ids.ts";
import { endedMeanwhile } from "./step.ts";

/** Enough of a request to step an episode or a group to recognise its retry. */
export interface SentStep {
  caller: Caller;
  requestId: string | undefined;
  /** The episode's or the group's. */
  id: string;
  actions: unknown;
}

interface Wait {
  sent: SentStep;
  /** By member. Those that are computed already are held too, since all are stored together. */
  steps: ReadonlyMap<number, Computation<unknown>>;
  reply: Promise<unknown>;
}

function haveSameRequestId(a: SentStep, b: SentStep): boolean {
  return a.requestId !== undefined && a.requestId === b.requestId && a.id === b.id;
}

/** Replies differ by role, so only a caller of the same role shares one. */
function isDuplicate(a: SentStep, b: SentStep): boolean {
  return a.caller.role === b.caller.role && digest(a.actions) === digest(b.actions);
}

/**
 * The steps of a host that wait for outside calls. A waiting step holds its episode against other steps,
 * so the episode keeps one writer. None of this is stored: after a crash the step was simply never taken.
 */
export class Waits {
  readonly #gym: Gym;
  readonly #cohorts: CohortCache;
  readonly #byCohort = new Map<number, Set<Wait>>();

  constructor(gym: Gym, cohorts: CohortCache) {
    this.#gym = gym;
    this.#cohorts = cohorts;
  }

  /**
   * Undefined if no step of these members is waiting. Otherwise the reply to `sent`: a duplicate shares the
   * waiting step's reply or failure, and any other step is tried `again` after it.
   */
  queueBehind<Reply>(
    cohort: Cohort,
    members: readonly number[],
    sent: SentStep,
    again: () => Promise<Reply>,
  ): Promise<Reply> | undefined {
    const waits = this.#byCohort.get(cohort.number);
    if (!waits) return undefined;
    const sameRequestId = [...waits].filter((wait) => haveSameRequestId(wait.sent, sent));
    const original = sameRequestId.find((wait) => isDuplicate(wait.sent, sent));
    if (original) return original.reply as Promise<Reply>;
    const holds = ({ steps }: Wait): boolean => members.some((member) => steps.has(member));
    return (sameRequestId[0] ?? [...waits].find(holds))?.reply.then(again, again);
  }

  /** Makes the calls of these steps, and holds their members until `store` has given the reply. */
  begin<Reply>(
    cohort: Cohort,
    steps: Wait["steps"],
    sent: SentStep,
    store: () => Promise<Reply>,
  ): Promise<Reply> {
    const { number, header } = cohort;
    checkMayAsk(sent.caller, header.run !== undefined);
    const waits = this.#byCohort.get(number) ?? new Set();
    const reply = answerCalls(this.#gym, [...steps.values()])
      .then(store)
      .finally(() => {
        waits.delete(wait);
        if (waits.size === 0) this.#byCohort.delete(number);
      });
    const wait: Wait = { sent, steps, reply };
    this.#byCohort.set(number, waits.add(wait));
    return reply;
  }

  /** Stops the calls of episodes that have been settled, deleted or expired: in one cohort, or in all. */
  stopEnded(only?: number): void {
    for (const number of only === undefined ? this.#byCohort.keys() : [only]) {
      for (const { steps } of this.#byCohort.get(number) ?? []) {
        const cohort = this.#cohorts.find(number);
        for (const [member, step] of steps) {
          if (!cohort?.header.ids[member]) step.fail(unknownEpisode());
          else if (cohort.head(member).done) step.fail(endedMeanwhile());
        }
      }
    }
  }
}

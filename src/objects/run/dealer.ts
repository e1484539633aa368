import type { Environment } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import type { Reset } from "../../core/reset.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import {
  type Admission,
  type AdmissionRequest,
  admittedReset,
  checkRequest,
  freshSeed,
  itemOfDraw,
  totalsTold,
  type WithdrawalCause,
} from "./admission.ts";
import { countDeal, type Deal, dropDeal, isLastDeal, nextDeal, returnDeal } from "./counters.ts";
import type { RunLedger } from "./ledger.ts";
import type { Numbered } from "./pending.ts";
import { loggingFaults } from "./totals.ts";

/** A keyed reset in a run. The run knows where its first try went, so a retry may come through any host. */
export interface Claim {
  /** A digest of the caller, the run and the request id. */
  key: string;
  /** The episode of an earlier try, which its host turned out not to have. */
  missing?: string;
}

/** The reset was not admitted. `earlier` is the episode of its first try, or null if it must claim a host. */
export interface Redirect {
  earlier: string | null;
}

/** Gives each reset in a run its numbers and its item. */
export class Dealer {
  readonly #gym: Gym;
  readonly #id: string;
  readonly #ledger: RunLedger;

  constructor(gym: Gym, id: string, ledger: RunLedger) {
    this.#gym = gym;
    this.#id = id;
    this.#ledger = ledger;
  }

  admit(request: AdmissionRequest): Admission {
    this.#ledger.open();
    // A claimed host that asks again never stored the first answer.
    const unused = request.claimed ? this.#ledger.store.pending.claimedBy(request.host) : undefined;
    return this.#admit(request, unused);
  }

  admitOnce(request: AdmissionRequest, { key, missing }: Claim): Admission | Redirect {
    const { store } = this.#ledger;
    if (this.#ledger.open().settings.claims_hosts) return { earlier: null };
    const earlier = store.claimant(key);
    if (earlier && earlier.episode_id !== missing) return { earlier: earlier.episode_id };
    return this.#admit(request, earlier && store.pending.dealOf(earlier), key);
  }

  /** The options for the item of this draw. What the run picks for it is kept for the item's later epochs. */
  #resetFor(env: Environment, asked: Reset, draw: number): Reset {
    const { store } = this.#ledger;
    const { settings, runTotals } = this.#ledger.open();
    const item = itemOfDraw(settings, draw);
    const keepsPicks =
      (settings.epochs ?? 1) > 1 && [settings.reset.level, settings.reset.task_id].includes("auto");
    const picked = keepsPicks ? store.picked(item) : undefined;
    const reset = admittedReset(env, settings, runTotals, asked, item, picked);
    if (settings.sealed && !settings.bank) {
      const claim = (source: string): boolean => store.claimSource(source, item);
      loggingFaults(() => {
        reset.seed = freshSeed(env, settings, reset, item, claim) ?? reset.seed;
      });
    }
    if (keepsPicks && !picked) store.savePicked(item, { level: reset.level, task_id: reset.task_id });
    return reset;
  }

  /** `unused` is what an earlier try was dealt. The retry gets it again, so that no item is lost. */
  #admit(request: AdmissionRequest, unused?: Deal, claim?: string): Admission {
    const { store } = this.#ledger;
    const { settings, counters, runTotals } = this.#ledger.open();
    const { host, ids, claimed } = request;
    const env = environmentOf(this.#gym, settings.env);
    checkRequest(env, settings, request);
    if (counters.closed) throw new GymError("finished", "The run is closed and takes no more episodes");
    const isRetry = unused?.size === ids.length;
    if (!isRetry && counters.begun + ids.length > (settings.episodes ?? Infinity)) {
      throw new GymError(
        "finished",
        `The run takes ${settings.episodes} episodes, and ${counters.begun} have begun`,
      );
    }
    const deal = isRetry ? unused : nextDeal(counters, ids.length);
    const reset = this.#resetFor(env, request.reset, deal.draw);
    const details = {
      task_id: reset.task_id ?? null,
      level: reset.level as number | undefined,
      tags: reset.tags ?? [],
    };
    this.#ledger.change(() => {
      store.pending.add(deal, host, ids, claimed, details);
      if (claim) store.saveClaim(claim, deal.first, ids[0] as string);
      if (isRetry) return;
      const wasReturned = deal.first < counters.numbered;
      countDeal(counters, deal);
      if (wasReturned) this.#ledger.saveProgress();
    });
    return {
      reset,
      run: { run_id: this.#id, sealed: settings.sealed, first_number: deal.first },
      bank: reset.bank === settings.reset.bank ? settings.bank : undefined,
      history: totalsTold(env, settings, runTotals).history,
    };
  }

  /** Forgets episodes that were admitted and did not start. */
  takeBack(episodes: Numbered[], cause: WithdrawalCause): void {
    const { pending } = this.#ledger.store;
    const { counters } = this.#ledger.open();
    const deal = episodes[0] && pending.dealOf(episodes[0]);
    if (!deal) return;
    this.#ledger.change(() => {
      pending.take(episodes);
      // Given back, a refused item would be drawn for ever.
      if (cause === "dealt_item") dropDeal(counters, deal, { redraw: false });
      else if (cause === "refusal" && isLastDeal(counters, deal)) dropDeal(counters, deal, { redraw: true });
      else returnDeal(counters, deal);
      this.#ledger.saveProgress();
    });
  }
}

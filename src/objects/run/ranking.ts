import { meanOf } from "../../core/estimates.ts";
import { hasTooManyFailures } from "../../core/shortfall.ts";
import type { RunSummary } from "../../core/wire.ts";
import type { UnrankedEntry } from "../catalogue/api.ts";
import type { RunSettings } from "./settings.ts";
import type { RunTotals } from "./totals.ts";

export function isRankable({ sealed, episodes }: RunSettings, totals: RunTotals): boolean {
  const ended = totals.finished + totals.abandoned + totals.failed;
  return sealed && ended === episodes && !hasTooManyFailures(totals) && !totals.mixed_revisions;
}

export function leaderboardEntry(summary: RunSummary, { settled }: RunTotals): UnrankedEntry {
  const { run_id, name, model, created_at, mean_score, ci95, mean_return, finished, abandoned, failed } =
    summary;
  // An agent may be able to cause a fault, so a failed episode ranks as the worst that it could have scored.
  const ranked_score = meanOf({ count: finished + abandoned + failed, sum: settled.score }) ?? 0;
  return {
    run_id,
    name,
    model,
    created_at,
    ranked_score,
    mean_score,
    ci95,
    mean_return,
    finished,
    abandoned,
    failed,
    usage: !summary.usage_claimed && summary.usage_share === 1 ? summary.usage : null,
    regrade_of: summary.regrade?.of,
    claimed_usage: summary.usage_claimed ? summary.usage : null,
  };
}

import { canonicalJson, type JsonObject } from "./json.ts";
import { isUneven, type Matchup, type ScoredEpisode } from "./pairing.ts";
import { unendedIn } from "./shortfall.ts";
import type { RunSummary } from "./wire.ts";

/** Five wins of five have a p-value of 1/16. */
const FEWEST_SIGNIFICANT_PAIRS = 6;
const FEW_PAIRS = 30;
const QUOTED_CHARS = 60;
const RESET_DEFAULTS = { split: "train", rules: "strict", on_invalid: "error", chat: false, prompt: false };

export interface ComparedRun {
  summary: RunSummary;
  episodes: ScoredEpisode[];
}

/** All that may change a score, but for the model. Unequal seeds show as items that are not paired. */
function settingsOf({ reset, sealed, system, sampling, tasks, regrade }: RunSummary): Map<string, unknown> {
  const { seed: _seed, tags: _tags, ...options }: JsonObject = { ...RESET_DEFAULTS, ...reset };
  return new Map([
    ...Object.entries(options),
    ...Object.entries(sampling ?? {}).map(([name, value]): [string, unknown] => [`sampling.${name}`, value]),
    ...Object.entries(regrade?.endpoints ?? {}).map(([name, value]): [string, unknown] => [
      `the endpoint ${name}`,
      value,
    ]),
    ["sealed", sealed],
    ["tasks", tasks],
    ["the system message", system],
  ]);
}

function quoted(value: unknown): string {
  const text = value == null ? "not set" : canonicalJson(value);
  return text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text;
}

function unequalSettings(a: RunSummary, b: RunSummary): string[] {
  const [ofA, ofB] = [settingsOf(a), settingsOf(b)];
  return [...new Set([...ofA.keys(), ...ofB.keys()])]
    .filter((name) => canonicalJson(ofA.get(name) ?? null) !== canonicalJson(ofB.get(name) ?? null))
    .map(
      (name) =>
        `Unequal settings: ${name} is ${quoted(ofA.get(name))} in a and ${quoted(ofB.get(name))} in b`,
    );
}

function aboutOneRun(
  side: "a" | "b",
  { summary, episodes }: ComparedRun,
  matchups: Matchup[],
): (string | false)[] {
  const { failed } = summary;
  const unfollowed = summary.regrade?.unfollowed ?? 0;
  const abandoned = summary.abandoned - unfollowed;
  const unpaired = episodes.length - matchups.reduce((total, matchup) => total + matchup[side].length, 0);
  const missing = unendedIn(summary);
  return [
    summary.mixed_revisions && `Run ${side} has episodes of more than one revision of the environment`,
    missing > 0 && `Run ${side} is unfinished: ${missing} of its episodes have not ended`,
    abandoned > 0 &&
      `Run ${side} abandoned ${abandoned} of its episodes, which count with the scores they were settled at`,
    unfollowed > 0 &&
      `Run ${side} is a regrade that could not follow ${unfollowed} of its episodes, which count as 0`,
    failed > 0 &&
      `In run ${side}, ${failed} of the episodes failed, on the server or at the endpoint, and are left out`,
    unpaired > 0 &&
      matchups.length > 0 &&
      `In run ${side}, ${unpaired} of ${episodes.length} episodes are on items that the other has no score for, and are left out`,
  ];
}

function aboutPairs(pairs: number, eitherSealed: boolean): string | false {
  if (pairs === 0) {
    const remedy = eitherSealed
      ? "Sealed runs draw their own items; make one `like` the other, or play a whole bank"
      : "Play both with the same seed, split and task, or on the same bank";
    return `The runs share no item, so nothing could be paired. ${remedy}`;
  }
  if (pairs < FEWEST_SIGNIFICANT_PAIRS)
    return `Too few pairs: with ${pairs}, no difference can be significant`;
  return pairs < FEW_PAIRS && `Few pairs: with ${pairs}, only a large difference can be significant`;
}

export function warningsOf(a: ComparedRun, b: ComparedRun, matchups: Matchup[], pairs: number): string[] {
  const [first, second] = [a.summary, b.summary];
  return [
    aboutPairs(pairs, first.sealed || second.sealed),
    first.revision !== second.revision &&
      `Run a is of revision ${first.revision} of ${first.env} and run b of revision ${second.revision}, so their scores are not comparable; regrade the older one`,
    ...unequalSettings(first, second),
    matchups.some(isUneven) &&
      "The runs tried some items unequally often, so the p-value rests on as many tries as both have",
    ...aboutOneRun("a", a, matchups),
    ...aboutOneRun("b", b, matchups),
  ].filter((warning) => warning !== false);
}

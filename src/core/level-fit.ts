import { MAX_LEVEL, MIN_LEVEL } from "./levels.ts";
import { bisect, clamp, round, sum } from "./numbers.ts";
import type { Random } from "./random.ts";
import type { Level50 } from "./wire.ts";

/** The fit looks this far beyond the scale, to tell a level near its end from one off it. */
const SEARCHED = { from: MIN_LEVEL - 10, to: MAX_LEVEL + 10 };
const LOG_SLOPES = { from: -4, to: 3 };
/** Half of the 95% point of chi-squared with one degree of freedom. */
const LIKELIHOOD_DROP = 1.92;
const NUDGE = 1e-5;

const FIRST_SKILL = 3;
/** An episode moves the skill by less as the run goes on, but always enough to follow a model in training. */
const SKILL_STEP = { first: 3, least: 0.15 };
/** How far beyond its own level an episode may take the skill: so many steps, and at least part of a level. */
const REACH = { steps: 4, least: 0.8 };

/** What was played at one level. Counts are of items, so `passes` may be fractional. */
export interface LevelRecord {
  level: number;
  count: number;
  passes: number;
}

function passChance(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

function logPassChance(logit: number): number {
  return Math.min(logit, 0) - Math.log1p(Math.exp(-Math.abs(logit)));
}

function peakOf(height: (x: number) => number, { from, to }: typeof SEARCHED): number {
  return bisect((x) => height(x + NUDGE) > height(x), from, to);
}

/** A weak prior, a log-normal slope of about 1 a level, keeps the fit finite when the levels split cleanly. */
function logLikelihood(records: readonly LevelRecord[], middle: number, logSlope: number): number {
  const terms = records.map(({ level, count, passes }) => {
    const logit = Math.exp(logSlope) * (middle - level);
    return passes * logPassChance(logit) + (count - passes) * logPassChance(-logit);
  });
  return sum(terms) - logSlope ** 2 / 2;
}

/** The level at which a logistic curve through the records passes a half, with its profile-likelihood interval. */
export function fitLevel50(records: readonly LevelRecord[]): Level50 | null {
  if (records.length === 0) return null;
  const profile = (middle: number): number => {
    const atSlope = (logSlope: number): number => logLikelihood(records, middle, logSlope);
    return atSlope(peakOf(atSlope, LOG_SLOPES));
  };
  const hasPass = records.some(({ passes }) => passes > 0);
  const hasFailure = records.some(({ passes, count }) => passes < count);
  const middle = hasPass && hasFailure ? peakOf(profile, SEARCHED) : hasPass ? SEARCHED.to : SEARCHED.from;
  const level = round(clamp(middle, MIN_LEVEL, MAX_LEVEL), 2);
  const bound = middle < MIN_LEVEL ? "below" : middle > MAX_LEVEL ? "above" : null;
  const played = records.map((record) => record.level);
  // One level shows no slope, and passing all of the easy levels does not show that the hardest would pass.
  const isShown =
    bound && !(hasPass && hasFailure) ? played.includes(level) : played.length > 1 || played.includes(level);
  if (!isShown) return null;
  const least = profile(middle) - LIKELIHOOD_DROP;
  const endToward = (limit: number): number | null => {
    const end = bisect((other) => profile(other) >= least, middle, limit);
    return Math.abs(end - limit) < NUDGE ? null : round(end, 2);
  };
  const ci95: Level50["ci95"] = [endToward(SEARCHED.from), endToward(SEARCHED.to)];
  return ci95.every((end) => end === null) ? null : { level, bound, ci95 };
}

/** A running estimate of the level at which the agent passes half the time. */
export interface Skill {
  level: number;
  /** The episodes so far, those on a repeated item counting for less. */
  evidence: number;
}

/**
 * Elo's rule, within a reach of the episode's own level. A large batch is drawn from one estimate, and
 * without the reach would swing it between levels that all pass and levels that all fail.
 */
export function skillAfter(skill: Skill | undefined, level: number, passed: boolean, weight: number): Skill {
  const { level: before, evidence } = skill ?? { level: FIRST_SKILL, evidence: 0 };
  const step = Math.max(SKILL_STEP.least, SKILL_STEP.first / Math.sqrt(1 + evidence));
  const surprise = Number(passed) - passChance(before - level);
  const reach = Math.max(REACH.least, REACH.steps * step);
  const after = clamp(
    before + weight * step * surprise,
    Math.min(before, level - reach),
    Math.max(before, level + reach),
  );
  return { level: clamp(after, MIN_LEVEL, MAX_LEVEL), evidence: evidence + weight };
}

/** One of the two levels around the skill, the nearer more often. */
export function levelForSkill(skill: Skill | undefined, random: Random): number {
  return Math.floor((skill?.level ?? FIRST_SKILL) + random.float());
}

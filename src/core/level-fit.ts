// The level at which an agent passes half the time: fitted for a summary, and tracked during a run for "auto".
import { MAX_LEVEL, MIN_LEVEL } from "./levels.ts";
import { bisect, clamp, round, sum } from "./numbers.ts";
import type { Random } from "./random.ts";
import type { Level50 } from "./wire.ts";

/** The fit looks this far beyond the scale, to tell a level near its end from one off it. */
const SEARCHED = { from: MIN_LEVEL - 10, to: MAX_LEVEL + 10 };
const LOG_SLOPES = { from: -4, to: 3 };
/** Half of the 95% point of chi-squared with one degree of freedom. */
const LIKELIHOOD_DROP = 1.92;
/** The step over which a slope is measured. */
const EPSILON = 1e-5;

const FIRST_SKILL = 3;
/** An episode moves the skill by less as the run goes on, but always enough to follow a model in training. */
const SKILL_STEP = { first: 3, least: 0.15 };
/** An episode cannot push the skill further from its own level than `steps` steps, or `least` if that is more. */
const MAX_GAP = { steps: 4, least: 0.8 };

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

function argmax(height: (x: number) => number, { from, to }: typeof SEARCHED): number {
  return bisect((x) => height(x + EPSILON) > height(x), from, to);
}

/** A weak prior, a log-normal slope of about 1 a level, keeps the fit finite when the levels split cleanly. */
function logLikelihood(records: readonly LevelRecord[], midpoint: number, logSlope: number): number {
  const terms = records.map(({ level, count, passes }) => {
    const logit = Math.exp(logSlope) * (midpoint - level);
    return passes * logPassChance(logit) + (count - passes) * logPassChance(-logit);
  });
  return sum(terms) - logSlope ** 2 / 2;
}

/** The level at which a logistic curve through the records passes a half, with its profile-likelihood interval. */
export function fitLevel50(records: readonly LevelRecord[]): Level50 | null {
  if (records.length === 0) return null;
  const profile = (midpoint: number): number => {
    const atSlope = (logSlope: number): number => logLikelihood(records, midpoint, logSlope);
    return atSlope(argmax(atSlope, LOG_SLOPES));
  };
  const hasPass = records.some(({ passes }) => passes > 0);
  const hasFailure = records.some(({ passes, count }) => passes < count);
  const isMixed = hasPass && hasFailure;
  const searchEnd = hasPass ? SEARCHED.to : SEARCHED.from;
  const midpoint = isMixed ? argmax(profile, SEARCHED) : searchEnd;
  const level = round(clamp(midpoint, MIN_LEVEL, MAX_LEVEL), 2);
  const bound = midpoint < MIN_LEVEL ? "below" : midpoint > MAX_LEVEL ? "above" : null;
  // A level that was not played is inferred from the slope, which takes two levels, a pass and a failure.
  const wasPlayed = records.some((record) => record.level === level);
  if (!wasPlayed && !(isMixed && records.length > 1)) return null;
  const cutoff = profile(midpoint) - LIKELIHOOD_DROP;
  const endToward = (limit: number): number | null => {
    const end = bisect((other) => profile(other) >= cutoff, midpoint, limit);
    return Math.abs(end - limit) < EPSILON ? null : round(end, 2);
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
 * Elo's rule, but the skill is not pushed far from the episode's own level. A large batch is drawn from one
 * estimate, and would otherwise swing it between levels that all pass and levels that all fail.
 */
export function skillAfter(skill: Skill | undefined, level: number, passed: boolean, weight: number): Skill {
  const { level: before, evidence } = skill ?? { level: FIRST_SKILL, evidence: 0 };
  const step = Math.max(SKILL_STEP.least, SKILL_STEP.first / Math.sqrt(1 + evidence));
  const surprise = Number(passed) - passChance(before - level);
  const maxGap = Math.max(MAX_GAP.least, MAX_GAP.steps * step);
  const after = clamp(
    before + weight * step * surprise,
    Math.min(before, level - maxGap),
    Math.max(before, level + maxGap),
  );
  return { level: clamp(after, MIN_LEVEL, MAX_LEVEL), evidence: evidence + weight };
}

/** One of the two levels around the skill, the nearer more often. */
export function levelForSkill(skill: Skill | undefined, random: Random): number {
  return Math.floor((skill?.level ?? FIRST_SKILL) + random.float());
}

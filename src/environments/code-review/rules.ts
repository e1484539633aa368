import type { Grade, Rules, Setting } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import { type Conduct, type Event, type Hit, labelSpelled, type Outcome, type Place } from "./events.ts";
import {
  detailedMarks,
  levelledGrade,
  levelledMatching,
  referenceGrade,
  referenceMarks,
  referenceMatching,
  round4,
  STRICT_TOLERANCE,
  strictGrade,
  strictMatching,
} from "./grading.ts";
import type { Matching } from "./matching.ts";
import type { Item, State } from "./schema.ts";
import { countLines } from "./source.ts";
import { LEVELLED_TASK, playedTask } from "./tasks.ts";

const INVALID = -0.02;
const HINT = -0.01;

const HIT = 0.1;
const SAME_SEVERITY = 0.02;
const EARLY = 0.02;
const EARLY_SHARE = 0.4;
const CONFIDENT = 0.7;
const CONFIDENT_HIT = 0.01;
const SHAPING = 0.5;
const NEW_TYPE = 0.02;
const NEW_FILE = 0.01;
const NEAR_DECAY = 0.6;
const NEAR_FROM = 2;
const MISS = -0.05;
const FREE_MISSES = 3;
const FLOOD = -0.03;
const CONFIDENT_MISS = -0.03;
const CLEARED_HIT = -0.03;
const CLEARED_MISS = 0.03;

const WHAT_COUNTS =
  "The code may have no fault: then submit with no flags. Style, unused names and missing features are not " +
  "faults. The types bug and logic count as one.";

type Terms = Record<string, number>;

export interface Payment {
  reward: number;
  breakdown: Terms;
  /** Where the breakdown holds other figures too: only those that add up to the reward. */
  reward_parts?: Terms;
}

export interface RuleSet extends Conduct {
  /** The reward of a step that does not end the episode. */
  pay(outcome: Outcome, item: Item): Payment;
  payLast(outcome: Outcome, item: Item): Payment;
  match(state: State, item: Item): Matching;
  grade(state: State, item: Item): Grade;
  /** What `current_score` holds. */
  currentScore(state: State, item: Item): number;
  /** Whether verdicts, counts and categories are shown before the end. */
  tellsAsItGoes: boolean;
  /** What counts as a fault and how flags are scored, as a model is told it. */
  briefing: string;
}

function paid(terms: Terms): Payment {
  return { reward: sum(Object.values(terms)), breakdown: terms };
}

function totalled(terms: Terms, notes: Terms = {}): Payment {
  const { reward } = paid(terms);
  return { reward, breakdown: { ...terms, ...notes, total: round4(reward) }, reward_parts: terms };
}

function hitTerms(hit: Hit, { steps, claimed }: State, item: Item): Terms {
  const potential = (found: number): number => (SHAPING * found) / item.ground_truth_issues.length;
  return {
    base_tp: HIT,
    ...(hit.sameSeverity && { severity_exact: SAME_SEVERITY }),
    ...(steps <= Math.max(1, Math.floor(EARLY_SHARE * item.max_steps)) && { temporal_bonus: EARLY }),
    ...(hit.confidence >= CONFIDENT && { confidence_bonus: CONFIDENT_HIT }),
    pbrs_shaping: round4(potential(claimed.length) - potential(claimed.length - 1)),
    ...(hit.newType && { diversity_bonus: NEW_TYPE }),
    ...(hit.newFile && Object.keys(item.code_files).length > 1 && { exploration_bonus: NEW_FILE }),
  };
}

function missTerms(misses: number, confidence: number): Terms {
  return {
    base_fp: MISS,
    ...(misses > FREE_MISSES && { flood_penalty: round4(FLOOD * (misses - FREE_MISSES)) }),
    ...(confidence >= CONFIDENT && { confidence_penalty: CONFIDENT_MISS }),
  };
}

function payReference({ event, state }: Outcome, item: Item): Payment {
  switch (event.kind) {
    case "invalid":
      return paid({ validation_penalty: INVALID });
    case "duplicate":
      return paid({ duplicate: 0 });
    case "nothing_to_clear":
      return paid({ no_op: 0 });
    case "hint":
      return paid({ hint_cost: HINT });
    case "hit":
      return totalled(hitTerms(event, state, item));
    case "near":
      return totalled(
        { near_miss: round4(HIT * Math.exp(-NEAR_DECAY * (event.lines - NEAR_FROM))) },
        { line_diff: event.lines },
      );
    case "miss":
      return totalled(missTerms(event.misses, event.confidence));
    case "unreadable":
      return totalled(missTerms(event.misses, CONFIDENT));
    case "clear":
      return totalled(event.wasExact ? { removed_tp: CLEARED_HIT } : { removed_fp: CLEARED_MISS });
    default:
      return paid({});
  }
}

const reference: RuleSet = {
  readLabel: (word, labels, fallback) => labels.find((label) => label === word) ?? fallback,
  objectTo: () => undefined,
  adaptiveHints: true,
  pay: payReference,
  payLast({ state }, item) {
    const { score } = referenceMarks(referenceMatching(state, item), item.ground_truth_issues.length);
    if (!state.submitted) return totalled({ auto_end_grade: score });
    const { f1, severity_accuracy } = detailedMarks(state, item);
    return totalled({ final_score: score }, { final_f1: f1, severity_accuracy });
  },
  match: referenceMatching,
  grade: referenceGrade,
  currentScore: (state, item) =>
    referenceMarks(referenceMatching(state, item), item.ground_truth_issues.length).f1,
  tellsAsItGoes: true,
  briefing:
    `${WHAT_COUNTS} ` +
    "A flag counts if it is within 2 lines of a fault and has its type. Each flag is judged and rewarded at once, " +
    `and the end pays 0.7 × F1 + 0.3 × severity accuracy. A hint costs ${-HINT}.`,
};

/** None of these depends on the faults, so a step's reward says nothing about them. */
function strictCosts({ kind }: Event): Terms {
  if (kind === "hint") return { hint_cost: HINT };
  return kind === "invalid" || kind === "unknown_action" || kind === "unreadable"
    ? { validation_penalty: INVALID }
    : {};
}

function outsideTheCode({ filename, line_number }: Place, { code_files }: Item): string | undefined {
  if (!Object.hasOwn(code_files, filename)) return `there is no file named ${JSON.stringify(filename)}`;
  const lines = countLines(code_files[filename] ?? "");
  return line_number > lines ? `${filename} ends at line ${lines}` : undefined;
}

function strictRules(match: RuleSet["match"], grade: RuleSet["grade"], briefing: string): RuleSet {
  return {
    readLabel: labelSpelled,
    objectTo: outsideTheCode,
    adaptiveHints: false,
    pay: ({ event }) => paid(strictCosts(event)),
    payLast: ({ event, state }, item) =>
      paid({ ...strictCosts(event), final_score: grade(state, item).score }),
    match,
    grade,
    currentScore: (state, item) => grade(state, item).score,
    tellsAsItGoes: false,
    briefing: `${briefing} A hint costs ${-HINT} and an invalid action ${-INVALID}.`,
  };
}

const strict = strictRules(
  strictMatching,
  strictGrade,
  `${WHAT_COUNTS} A flag counts if it is within ${STRICT_TOLERANCE} line of a fault and has its type. You are told nothing about ` +
    "your flags until the end, which pays F1 × (0.7 + 0.3 × severity accuracy), so false flags and missed faults " +
    "both cost you.",
);

const levelled = strictRules(
  levelledMatching,
  levelledGrade,
  "At least one line is faulty; you are not told how many. Any issue_type will do. You are told nothing about " +
    "your flags until the end, which pays (faults found − false flags) / faults × (0.7 + 0.3 × severity accuracy), " +
    "or 0 if that is negative. The review passes only with every fault and no false flag.",
);

const RULE_SETS: Record<Rules, RuleSet> = { strict, reference };

export function ruleSetOf(setting: Pick<Setting, "rules" | "task_id"> & { item?: Item }): RuleSet {
  return playedTask(setting) === LEVELLED_TASK.task_id ? levelled : RULE_SETS[setting.rules];
}

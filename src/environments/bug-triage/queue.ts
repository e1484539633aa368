// The task `queue`: one step for each report. Each is marked as in task_3, against the board that the agent's
// own decisions left, and nothing is paid or told until the end.
import { moveCredit } from "../../core/credit.ts";
import type { Setting, Start, Transition } from "../../core/environment.ts";
import { mean, round, sum } from "../../core/numbers.ts";
import { applyActivity, applyDecision, opensBug } from "./levels/board.ts";
import { decide } from "./levels/decide.ts";
import { boardView } from "./levels/generate.ts";
import type { Board, Entry, QueueItem } from "./levels/model.ts";
import { activityText } from "./levels/notation.ts";
import { observe } from "./observe.ts";
import { labelRubric } from "./rubric.ts";
import { matchesOf, pay, RULE_SETS } from "./rules.ts";
import {
  type Action,
  BUG_TYPES,
  type BugType,
  type Item,
  LABELS,
  type Label,
  type Matches,
  type Observation,
  type State,
  type Truth,
} from "./schema.ts";
import { QUEUE } from "./tasks.ts";
import { OPENING_FEEDBACK } from "./text.ts";

const RULES = RULE_SETS.strict;

interface Mark {
  score: number;
  /** Adds up to the report's reward. */
  breakdown: Record<string, number>;
  /** The right value of each label that was wrong. Absent if there was no answer. */
  missed?: Truth;
  credits?: Record<Label, number>;
}

export interface QueueState extends State {
  /** As the last decision left it, before the activity that leads to the next report. */
  board: Board;
  marks: Mark[];
}

type QueueSetting = Setting<QueueItem>;
type Change = Transition<QueueState, Observation>;

const UNANSWERED: Mark = { score: 0, breakdown: { unreadable: RULES.unreadableReward } };

export function isQueue<Given extends Setting<Item>>(setting: Given): setting is Given & QueueSetting {
  return setting.task_id === QUEUE;
}

/** The report to be answered, and a copy of the board as it is when that report is filed. */
function currentReport({ board, marks }: QueueState, { queue }: QueueItem): { entry: Entry; board: Board } {
  const entry = queue.entries[marks.length] as Entry;
  const next = structuredClone(board);
  for (const activity of entry.activity) applyActivity(activity, queue.policy, next);
  return { entry, board: next };
}

export function rightLabels(state: QueueState, item: QueueItem): Truth {
  const { entry, board } = currentReport(state, item);
  return decide(entry, item.queue.policy, board);
}

function observeQueue(state: QueueState, setting: QueueSetting, message: string): Observation {
  const { policy, entries, showsBoard } = setting.item.queue;
  const isOver = state.marks.length === entries.length;
  const position = Math.min(state.marks.length + 1, entries.length);
  const { report, activity } = entries[position - 1] as Entry;
  const item = {
    ...setting.item,
    ...report,
    ...(showsBoard && boardView(state.board, policy)),
    tracker_activity: activityText(activity, policy),
  };
  return {
    ...observe({ ...setting, item }, message, isOver ? state.score : null),
    step_number: state.marks.length,
    queue: { position, length: entries.length, board_is_current: showsBoard },
  };
}

export function startQueue(setting: QueueSetting): Start<QueueState, Observation> {
  const matches = matchesOf(RULES, QUEUE, {}, {});
  const state = { score: 0, reward: 0, matches, board: setting.item.queue.board, marks: [] };
  return { state, observation: observeQueue(state, setting, OPENING_FEEDBACK) };
}

function isRight({ missed }: Mark, label: Label): boolean {
  return missed !== undefined && missed[label] === undefined;
}

function sharesRight(marks: readonly Mark[]): Matches {
  const names = Object.keys(matchesOf(RULES, QUEUE, {}, {}));
  const shares = LABELS.map((label) => mean(marks.map((mark) => Number(isRight(mark, label)))));
  return Object.fromEntries(names.map((name, index) => [name, round(shares[index] as number, 4)]));
}

function mistakeText({ missed }: Mark, index: number): string[] {
  if (!missed) return [`Report ${index + 1}: no answer`];
  const expected = Object.entries(missed).map(([label, value]) => `${label} ${value}`);
  return expected.length > 0 ? [`Report ${index + 1}: expected ${expected.join(", ")}`] : [];
}

/** The score and the reward are the means over the reports. */
function finish(board: Board, marks: Mark[], setting: QueueSetting): Change {
  const breakdown: Record<string, number> = {};
  for (const [part, amount] of marks.flatMap((mark) => Object.entries(mark.breakdown))) {
    breakdown[part] = (breakdown[part] ?? 0) + amount / marks.length;
  }
  const reward = RULES.reward(sum(Object.values(breakdown)));
  const score = round(mean(marks.map((mark) => mark.score)), 4);
  const state = { score, reward, matches: sharesRight(marks), board, marks };
  const right = marks.filter((mark) => LABELS.every((label) => isRight(mark, label)));
  const summary = `Score: ${score.toFixed(2)} | Reports with every label right: ${right.length} of ${marks.length}`;
  const rubric = labelRubric(
    QUEUE,
    (label) => mean(marks.map(({ credits }) => credits?.[label] ?? 0)),
    (label) => `right in ${marks.filter((mark) => isRight(mark, label)).length} of ${marks.length} reports`,
  );
  return {
    state,
    observation: observeQueue(state, setting, summary),
    revealed: { feedback: [summary, ...marks.flatMap(mistakeText)].join(" | ") },
    info: { rubric },
    reward,
    breakdown,
    done: true,
  };
}

function moveOn(
  before: QueueState,
  board: Board,
  mark: Mark,
  message: string,
  setting: QueueSetting,
): Change {
  const marks = [...before.marks, mark];
  if (marks.length === setting.item.queue.entries.length) return finish(board, marks, setting);
  const state = { ...before, board, marks };
  return { state, observation: observeQueue(state, setting, message), reward: 0, done: false };
}

export function answerReport(state: QueueState, action: Action, setting: QueueSetting): Change {
  const { item } = setting;
  const { entry, board } = currentReport(state, item);
  const ground_truth = decide(entry, item.queue.policy, board);
  const { credits, score, breakdown } = pay(RULES, QUEUE, action, { ...item, ground_truth });
  const wrong = LABELS.filter((label) => credits[label] < 1);
  const missed = Object.fromEntries(wrong.map((label) => [label, ground_truth[label]]));
  applyDecision(action, entry, item.queue.policy, board);
  const message = `Recorded: ${entry.id} is ${opensBug(action) ? "opened" : "not opened"}.`;
  return moveOn(state, board, { score, breakdown, missed, credits }, message, setting);
}

/** Unreadable text costs its own report, and the queue goes on. */
export function skipReport(state: QueueState, reason: string, setting: QueueSetting): Change {
  const { entry, board } = currentReport(state, setting.item);
  return moveOn(state, board, UNANSWERED, `${entry.id} is skipped and not opened: ${reason}`, setting);
}

export function settleQueue({ board, marks }: QueueState, setting: QueueSetting): Change {
  const all = setting.item.queue.entries.map((_entry, index) => marks[index] ?? UNANSWERED);
  return finish(board, all, setting);
}

/** Each answered report gets its own part of the mean. */
export function creditQueue({ marks }: QueueState, rewards: number[]): number[] {
  const shares = marks.slice(0, rewards.length).map(({ breakdown }, index) => ({
    step: index + 1,
    amount: sum(Object.values(breakdown)) / marks.length,
  }));
  return moveCredit(rewards, shares);
}

/** Gives every report of a queue another type and another count, and leaves other items as they are. */
export function twinQueue(item: Item | QueueItem): Item | QueueItem {
  if (!("queue" in item)) return item;
  const entries = item.queue.entries.map(({ findings, ...entry }) => {
    const type = BUG_TYPES[(BUG_TYPES.indexOf(findings.type) + 1) % BUG_TYPES.length] as BugType;
    return { ...entry, findings: { ...findings, type, count: findings.count + 1 } };
  });
  return { ...item, queue: { ...item.queue, entries } };
}

import type { Split } from "../../../core/environment.ts";
import { pickOther, times } from "../../../core/generating.ts";
import { digest } from "../../../core/json.ts";
import { sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import type { Item, Truth } from "../schema.ts";
import { drawActivity, drawStorm, momentAt, type Timeline } from "./activity.ts";
import { applyActivity, applyDecision, candidatesFor } from "./board.ts";
import { decide, priorityOf } from "./decide.ts";
import { drawFindings } from "./findings.ts";
import { knobsOf } from "./knobs.ts";
import { writeLog } from "./log.ts";
import {
  type Board,
  DAY_MINUTES,
  type Entry,
  type Findings,
  type Policy,
  type QueueItem,
  type World,
} from "./model.ts";
import { activityText, bugTitle, momentText } from "./notation.ts";
import { policyText } from "./policy-text.ts";
import { drawBoard, drawPolicy, drawWorld, tieToWorkloads } from "./setup.ts";
import { writeThread } from "./thread.ts";

const FILING_TIMES = 6;

/** The board in the fields of an item or an observation. */
export function boardView({ team, bugs }: Board, policy: Policy): Pick<Item, "team" | "open_bugs"> {
  return {
    team: team.map(({ duty: _duty, ...developer }) => developer),
    open_bugs: bugs.map((bug) => ({ bug_id: bug.id, title: bugTitle(bug, policy) })),
  };
}

/** Of several times, the one with the closest contest: there a small error in the workloads changes the developer. */
function drawFilingTime(
  findings: Findings,
  after: number,
  policy: Policy,
  board: Board,
  random: Random,
): number {
  const work = {
    type: findings.type,
    component: findings.component,
    priority: priorityOf(findings, policy, board),
  };
  const options = times(FILING_TIMES, () => {
    const time = after + 5 * random.int(1, DAY_MINUTES / 10);
    const workloads = candidatesFor(work, time, policy, board).map(({ workload }) => workload);
    const lowest = Math.min(...workloads);
    return { time, closeness: sum(workloads.map((workload) => 1 / (2 + workload - lowest))) };
  });
  return options.reduce((best, option) => (option.closeness > best.closeness ? option : best)).time;
}

function drawEntry(id: string, world: World, policy: Policy, board: Board, timeline: Timeline): Entry {
  const { knobs, codes, random } = world;
  const stormAt = knobs.alerts > 0 ? random.int(0, knobs.activity - 1) : undefined;
  const activity = times(knobs.activity, (line) => {
    const next = line === stormAt ? drawStorm(world) : drawActivity(world, board, timeline);
    applyActivity(next, policy, board);
    return next;
  });
  tieToWorkloads(policy, board, world);
  const findings = drawFindings(world, policy, board);
  const time = drawFilingTime(findings, timeline.time, policy, board, random);
  timeline.time = time;
  timeline.closable.push(id);
  const otherCode = pickOther(codes, findings.code, random);
  const { title, description, component } = writeThread(findings, otherCode, policy, world);
  const logs = knobs.logged > 0 ? writeLog(findings, otherCode, world, board) : null;
  const metadata = { id, component, ...(knobs.has("rota") && { filed: momentText(momentAt(time, world)) }) };
  return { id, time, activity, report: { title, description, logs, metadata }, findings };
}

/** A single report is an ordinary item. A queue is drawn along the right decisions, and holds every report. */
export function generateLevelled(
  split: Split,
  level: number,
  isQueue: boolean,
  random: Random,
): Item | QueueItem {
  const knobs = knobsOf(level, isQueue);
  const world = drawWorld(split, knobs, random);
  const policy = drawPolicy(world);
  let lastBug = random.int(100, 800);
  const nextBugId = (): string => `BUG-${++lastBug}`;
  const start = drawBoard(world, nextBugId);
  const board = structuredClone(start);
  const timeline: Timeline = {
    time: 5 * random.int(0, DAY_MINUTES / 5),
    lastTicket: 0,
    tickets: [],
    closable: start.bugs.map(({ id }) => id),
  };
  const truths: Truth[] = [];
  const entries = times(knobs.reports, () => {
    const entry = drawEntry(nextBugId(), world, policy, board, timeline);
    const truth = decide(entry, policy, board);
    applyDecision(truth, entry, policy, board);
    truths.push(truth);
    return entry;
  });
  const { report, activity } = entries[0] as Entry;
  const triage_policy = policyText(policy, start, knobs);
  const item: Item = {
    ...report,
    ...boardView(start, policy),
    triage_policy,
    tracker_activity: activityText(activity, policy),
    source: digest([triage_policy, report.description]),
    ground_truth: truths[0] as Truth,
  };
  if (!isQueue) return item;
  return { ...item, queue: { policy, board: start, showsBoard: !knobs.has("carriedBoard"), entries } };
}

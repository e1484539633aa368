// The right labels for a report. policy-text.ts gives the agent the same rules.
import { clamp } from "../../../core/numbers.ts";
import { nextStepFor } from "../handbook.ts";
import { PRIORITIES, type Priority, type Truth } from "../schema.ts";
import { assigneeOf } from "./board.ts";
import type {
  Board,
  Bug,
  Condition,
  Entry,
  Fault,
  FaultCondition,
  Findings,
  Policy,
  Rejection,
} from "./model.ts";

function isBusiest(component: string, bugs: readonly Bug[]): boolean {
  const counts = new Map<string, number>();
  for (const bug of bugs) counts.set(bug.component, (counts.get(bug.component) ?? 0) + 1);
  return (counts.get(component) ?? 0) >= Math.max(0, ...counts.values());
}

function holdsOfFault(condition: FaultCondition, fault: Fault, board: Board): boolean {
  switch (condition.kind) {
    case "type":
      return condition.types.includes(fault.type);
    case "component":
      return condition.component === fault.component;
    case "release":
      return fault.lowest <= condition.release && condition.release <= fault.highest;
    case "busiest":
      return isBusiest(fault.component, board.bugs);
    default:
      return fault[condition.kind];
  }
}

export function priorityOf(findings: Findings, policy: Policy, board: Board): Priority {
  const applied: number[] = [];
  function holds(condition: Condition): boolean {
    switch (condition.kind) {
      case "applied":
        return applied.includes(condition.exception);
      case "customer":
        return condition.customers.some((customer) => findings.customers.includes(customer));
      case "above":
        return board.team.some(
          ({ name, workload }) => name === condition.name && workload > condition.workload,
        );
      case "below":
        return board.team.some(
          ({ name, workload }) => name === condition.name && workload < condition.workload,
        );
      default:
        return holdsOfFault(condition, findings, board);
    }
  }
  let rank = policy.thresholds.filter((threshold) => findings.count >= threshold).length;
  for (const [index, { when, unless, change, final }] of policy.exceptions.entries()) {
    if (board.suspended.includes(index) || !holds(when) || (unless && holds(unless))) continue;
    applied.push(index);
    rank += change;
    if (final) break;
  }
  return PRIORITIES[clamp(rank, 0, PRIORITIES.length - 1)] as Priority;
}

function covers(bug: Bug, fault: Fault): boolean {
  const isAlike = bug.component === fault.component && bug.code === fault.code;
  return isAlike && bug.lowest <= fault.lowest && fault.highest <= bug.highest;
}

export function rejectionOf(fault: Fault, policy: Policy, board: Board): Rejection | undefined {
  const fits: Record<Rejection, boolean> = {
    duplicate: board.bugs.some((bug) => covers(bug, fault)),
    wontfix: fault.highest < policy.oldestRelease,
    needs_more_info: !fault.attachments.includes(policy.needed[fault.type]),
  };
  return policy.rejections.find(
    ({ action, unless }) => fits[action] && !(unless && holdsOfFault(unless, fault, board)),
  )?.action;
}

export function decide({ findings, time }: Entry, policy: Policy, board: Board): Truth {
  const { type, component } = findings;
  const priority = priorityOf(findings, policy, board);
  const rejection = rejectionOf(findings, policy, board);
  return {
    bug_type: type,
    priority,
    assigned_developer: assigneeOf({ type, priority, component }, time, policy, board),
    suggested_action:
      rejection ?? nextStepFor(priority, { duplicate: false, unsupported: false, incomplete: false }),
  };
}

// Who gets a piece of work, and what activity and decisions do to the board. These change the board in place.
import { type Action, type BugType, PRIORITIES } from "../schema.ts";
import {
  type Activity,
  type Board,
  DAY_MINUTES,
  DUTY_HOURS,
  type Entry,
  type Member,
  type Policy,
  type Work,
} from "./model.ts";
import { applyStorm } from "./storm.ts";

type Labels = Pick<Work, "type" | "priority" | "component" | "holder">;

export function timeOfDay(minutes: number): number {
  return ((minutes % DAY_MINUTES) + DAY_MINUTES) % DAY_MINUTES;
}

function isOnDuty({ duty }: Member, time: number): boolean {
  return !duty || timeOfDay(time + duty.zone - duty.startHour * 60) < DUTY_HOURS * 60;
}

/** A filter that is skipped if it would leave nobody. */
function narrow(members: Member[], keeps: (member: Member) => boolean): Member[] {
  const kept = members.filter(keeps);
  return kept.length > 0 ? kept : members;
}

export function candidatesFor(
  work: Labels,
  time: number,
  policy: Policy,
  { team, lastChosen }: Board,
): Member[] {
  const present = team.filter(({ name, away }) => !away && name !== work.holder);
  const specialists = narrow(present, ({ specialities }) => specialities.includes(work.type as BugType));
  const isAnyHour = policy.anyHour !== undefined && work.priority === policy.anyHour;
  const onDuty = isAnyHour ? specialists : narrow(specialists, (member) => isOnDuty(member, time));
  return policy.breathers ? narrow(onDuty, ({ name }) => name !== lastChosen) : onDuty;
}

export function assigneeOf(work: Labels, time: number, policy: Policy, board: Board): string {
  const candidates = candidatesFor(work, time, policy, board);
  const lightest = candidates.reduce((best, member) => (member.workload < best.workload ? member : best));
  const owner = candidates.find(({ components }) => components.includes(work.component));
  const ownerHasRoom = owner && owner.workload <= lightest.workload + (policy.ownerMargin ?? 0);
  return (ownerHasRoom ? owner : lightest).name;
}

function memberNamed({ team }: Board, name: string | undefined): Member | undefined {
  return team.find((member) => member.name === name);
}

function workWithId({ work }: Board, id: string): Work | undefined {
  return work.find((each) => each.id === id);
}

function addWorkload(board: Board, name: string | undefined, points: number): void {
  const member = memberNamed(board, name);
  if (member) member.workload += points;
}

function assign(work: Work, time: number, policy: Policy, board: Board): void {
  const holder = assigneeOf(work, time, policy, board);
  addWorkload(board, work.holder, -work.points);
  addWorkload(board, holder, work.points);
  work.holder = holder;
  board.lastChosen = holder;
}

function setAway(board: Board, name: string, away: boolean): void {
  const member = memberNamed(board, name);
  if (member) member.away = away;
}

function close(id: string, policy: Policy, board: Board): void {
  board.bugs = board.bugs.filter((bug) => bug.id !== id);
  const work = workWithId(board, id);
  if (!work) return;
  addWorkload(board, work.holder, -(policy.followUp ? Math.floor(work.points / 2) : work.points));
  board.work.splice(board.work.indexOf(work), 1);
}

export function applyActivity(activity: Activity, policy: Policy, board: Board): void {
  switch (activity.kind) {
    case "ticket": {
      const { id, type, priority, component, points } = activity.work;
      // Not a spread: V8 reads objects much faster when they all have the same shape.
      const ticket: Work = { id, type, priority, component, points, holder: undefined };
      board.work.push(ticket);
      assign(ticket, activity.at[0], policy, board);
      break;
    }
    case "declined": {
      const work = workWithId(board, activity.id);
      if (work) assign(work, activity.at[0], policy, board);
      break;
    }
    case "leave":
      setAway(board, activity.name, true);
      for (const held of board.work) {
        if (held.holder === activity.name) assign(held, activity.at[0], policy, board);
      }
      break;
    case "storm":
      applyStorm(activity.alerts, activity.first, policy, board);
      break;
    case "back":
      setAway(board, activity.name, false);
      break;
    case "closed":
      close(activity.id, policy, board);
      break;
    case "resized": {
      const work = workWithId(board, activity.id);
      if (!work) break;
      addWorkload(board, work.holder, activity.points - work.points);
      work.points = activity.points;
      break;
    }
    case "hours": {
      const duty = memberNamed(board, activity.name)?.duty;
      if (duty) duty.startHour = activity.startHour;
      break;
    }
    case "upgrade":
      board.releases[activity.customer] = activity.release;
      break;
    case "range": {
      const { id, lowest, highest } = activity;
      board.bugs = board.bugs.map((bug) => (bug.id === id ? { ...bug, lowest, highest } : bug));
      break;
    }
    case "suspended":
      board.suspended.push(activity.exception);
      break;
    case "restored":
      board.suspended = board.suspended.filter((exception) => exception !== activity.exception);
      break;
  }
}

export function opensBug({ suggested_action }: Action): boolean {
  return suggested_action === "fix_immediately" || suggested_action === "schedule_sprint";
}

/** A decision takes effect as it was given, right or wrong. */
export function applyDecision(action: Action, { id, findings }: Entry, policy: Policy, board: Board): void {
  const { component, code, lowest, highest, count } = findings;
  const { bug_type: type, priority } = action;
  const holder = memberNamed(board, action.assigned_developer?.trim())?.name;
  board.lastChosen = holder ?? board.lastChosen;
  addWorkload(board, holder, count * policy.pointsPerCustomer);
  if (!opensBug(action)) return;
  const points = priority ? (policy.points[PRIORITIES.indexOf(priority)] ?? 0) : 0;
  board.bugs.push({ id, component, code, lowest, highest, fromQueue: true });
  board.work.push({ id, type, priority, component, points, holder });
  addWorkload(board, holder, points);
}

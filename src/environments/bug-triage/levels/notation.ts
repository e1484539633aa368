// How times, releases, bugs and activity are written.
import { twoDigits } from "../../../core/generating.ts";
import { timeOfDay } from "./board.ts";
import { type Activity, type Bug, DUTY_HOURS, type Moment, type Policy } from "./model.ts";

export function listText(words: readonly string[], joiner = "and"): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} ${joiner} ${words.at(-1)}` : words.join("");
}

export function zoneText(zone: number): string {
  if (zone === 0) return "UTC";
  const minutes = Math.abs(zone) % 60;
  return `UTC${zone < 0 ? "-" : "+"}${Math.floor(Math.abs(zone) / 60)}${minutes === 0 ? "" : `:${minutes}`}`;
}

export function momentText([time, zone]: Moment): string {
  const local = timeOfDay(time + zone);
  return `${twoDigits(Math.floor(local / 60))}:${twoDigits(local % 60)} ${zoneText(zone)}`;
}

export function hoursText(startHour: number): string {
  return `${twoDigits(startHour)}:00 to ${twoDigits(startHour + DUTY_HOURS)}:00`;
}

export function releaseText(release: number, { major }: Policy): string {
  return `${major}.${release}`;
}

function rangeText({ lowest, highest }: Pick<Bug, "lowest" | "highest">, policy: Policy): string {
  return `${releaseText(lowest, policy)} to ${releaseText(highest, policy)}`;
}

export function bugTitle(bug: Bug, policy: Policy): string {
  if (bug.fromQueue) return "opened by you, with the component, code and range of its report";
  return `${bug.code} in ${bug.component}, releases ${rangeText(bug, policy)}`;
}

function activityLine(activity: Activity, policy: Policy): string {
  switch (activity.kind) {
    case "ticket": {
      const { id, type, priority, component, points } = activity.work;
      return `${momentText(activity.at)} new ${id}: ${type}, ${priority}, ${component}, ${points} pt`;
    }
    case "declined":
      return `${momentText(activity.at)} ${activity.id} declined`;
    case "leave":
      return `${momentText(activity.at)} ${activity.name} goes on leave`;
    case "storm":
      return `Storm of ${activity.alerts} alerts, the first of type ${activity.first}`;
    case "back":
      return `${activity.name} is back`;
    case "closed":
      return `${activity.id} closed`;
    case "resized":
      return `${activity.id} resized to ${activity.points} pt`;
    case "hours":
      return `${activity.name} now works ${hoursText(activity.startHour)} local time`;
    case "upgrade":
      return `${activity.customer} now runs ${releaseText(activity.release, policy)}`;
    case "range":
      return `${activity.id} now has the range ${rangeText(activity, policy)}`;
    default:
      return `Exception ${activity.exception + 1} ${activity.kind}`;
  }
}

export function activityText(activity: readonly Activity[], policy: Policy): string {
  return activity.map((each) => activityLine(each, policy)).join("\n");
}

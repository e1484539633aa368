import { judge, type Verdict } from "../../core/episode.ts";
import { GymError, tooLarge } from "../../core/errors.ts";
import { exceedsBytes } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { LocalEpisode } from "../../core/play.ts";
import { usageOf } from "../../core/reply-counts.ts";
import { isInline, resultOf, type StepRecord } from "../../core/result.ts";
import { messageFor } from "../../core/tools/calls.ts";
import { reportedUsage } from "../../core/usage.ts";
import type { EpisodeState, GradeReply, Trajectory } from "../../core/wire.ts";
import type { Gym } from "../bindings.ts";
import { listText, type ReplyText } from "../long-text.ts";
import { countedVerdict } from "../run/delivery.ts";
import type { Cohort } from "./cohort.ts";
import { frameOf } from "./entries.ts";
import type { CohortHeader } from "./header.ts";
import { unknownEpisode } from "./ids.ts";
import { continuingEnvironment, currentEnvironment } from "./step.ts";

/** Some of a trajectory's steps. */
export interface StepRange {
  offset?: number;
  limit?: number;
}

function idOf(cohort: Cohort, member: number): string {
  return cohort.header.ids[member] as string;
}

function gradeFields({ score, passed, breakdown, return: total }: Verdict): NonNullable<Trajectory["grade"]> {
  return { score, passed, breakdown, return: total };
}

export function resultText(cohort: Cohort, member: number, record: StepRecord, concealed: boolean): string {
  return JSON.stringify(resultOf(cohort.header, idOf(cohort, member), record, concealed));
}

export function checkReplyFits(header: CohortHeader, record: StepRecord): void {
  const { ids } = header;
  if (ids.length === 1) return;
  const one = JSON.stringify(resultOf(header, ids[0] ?? null, record, false));
  if (exceedsBytes(one, LIMITS.replyBytes / ids.length)) throw tooLarge("The reply", LIMITS.replyBytes);
}

/** The reply that gives every member this record: a group's first, or a fork's. */
export function resultsText(cohort: Cohort, record: StepRecord): ReplyText {
  const { group_id, ids } = cohort.header;
  return listText(
    group_id ? `{"group_id":"${group_id}","results":` : '{"results":',
    ids,
    (id, member) =>
      id === null ? JSON.stringify(unknownEpisode()) : resultText(cohort, member, record, false),
    "}",
  );
}

export function recordAt(cohort: Cohort, member: number, index: number): StepRecord {
  return index === 0 ? cohort.header.initial : JSON.parse(cohort.entryAt(member, index).body);
}

export function lastRecord(cohort: Cohort, member: number): StepRecord {
  const record: StepRecord = JSON.parse(cohort.head(member).body);
  record.verdict = countedVerdict(record, cohort.header.run?.sealed === true);
  return record;
}

export function stateOf(gym: Gym, cohort: Cohort, member: number): EpisodeState {
  const { plan } = cohort.header;
  const frame = frameOf(cohort.head(member));
  return {
    ...currentEnvironment(gym, cohort.header)?.describe?.(frame.state, plan),
    episode_id: idOf(cohort, member),
    step_count: frame.step,
    done: frame.done,
    task_id: plan.task_id,
    rules: plan.rules,
    cumulative_reward: frame.return,
  };
}

function verdictOf(gym: Gym, cohort: Cohort, member: number): Verdict {
  const { header } = cohort;
  const { verdict, done } = lastRecord(cohort, member);
  if (verdict) return verdict;
  if (done) throw new GymError("conflict", "A fault of the server ended this episode, so it has no grade");
  // A grade on the way would tell an agent whether it is right so far.
  if (header.plan.rules === "strict" || header.run?.sealed) {
    throw new GymError("unfinished", "The episode is not finished, and is graded only at its end");
  }
  return judge(continuingEnvironment(gym, header), header.plan, frameOf(cohort.head(member)));
}

export function gradeOf(gym: Gym, cohort: Cohort, member: number): GradeReply {
  const { task_id } = cohort.header.plan;
  return { episode_id: idOf(cohort, member), task_id, ...gradeFields(verdictOf(gym, cohort, member)) };
}

export function stepRecords(cohort: Cohort, member: number, range: StepRange = {}): StepRecord[] {
  const { step } = lastRecord(cohort, member);
  const { offset = 0, limit = step } = range;
  return cohort.bodies(member, offset + 1, Math.min(step, offset + limit)).map((body) => JSON.parse(body));
}

/** `records` are the steps to show, and `last` the episode's latest record. */
export function trajectoryOf(
  header: CohortHeader,
  member: number,
  last: StepRecord,
  records: StepRecord[],
  concealed: boolean,
): Trajectory {
  const episode_id = header.ids[member] as string;
  const spent = usageOf(records.length === last.step ? [header.initial, ...records] : []);
  const { task_id, rules, level, run_id, tags, prompt } = header.reset;
  const withCalls = (record: StepRecord): Trajectory["initial"] => ({
    ...resultOf(header, episode_id, record, concealed),
    outside_calls: concealed ? undefined : record.outside_calls,
  });
  // An inline item holds its truth, so it is shown only at the end.
  const item = last.done && isInline(header) ? header.plan.item : undefined;
  return {
    episode_id,
    env: header.env,
    env_version: header.env_version,
    format: header.format,
    created_at: new Date(header.created_at).toISOString(),
    reset: concealed
      ? { task_id, rules, level, run_id, tags, prompt, chat: header.plan.chat }
      : { ...header.reset, item },
    parent: header.parent,
    initial: withCalls(header.initial),
    steps: records.map((record) => {
      const { action, usage, usage_claimed, finish_reason } = record;
      return {
        action,
        usage,
        usage_claimed,
        finish_reason,
        ...withCalls(record),
      };
    }),
    step_count: last.step,
    settlement: last.settled ? resultOf(header, episode_id, last, concealed) : undefined,
    done: last.done,
    grade: last.verdict && gradeFields(last.verdict),
    usage: reportedUsage(spent.usage) ?? undefined,
    // A judge reads the truth, so its tokens tell how long that is.
    judge_usage: concealed ? undefined : (reportedUsage(spent.judge_usage) ?? undefined),
  };
}

/** The action that a named policy would take now. */
export function suggestionOf(
  gym: Gym,
  cohort: Cohort,
  member: number,
  policy: string,
  asCall: boolean,
): unknown {
  const { header } = cohort;
  const head = frameOf(cohort.head(member));
  if (head.done) throw new GymError("finished", "The episode is finished; there is no next action");
  const records = cohort.bodies(member, 1, head.step).map((body): StepRecord => JSON.parse(body));
  const earlier = [header.initial, ...records]
    .slice(0, -1)
    .map((record) => ({ ...record, state: undefined }));
  const actions = records.map(({ action }) => action);
  const env = continuingEnvironment(gym, header);
  const action = new LocalEpisode(env, header.plan, [...earlier, head], actions).suggest(policy);
  return asCall ? messageFor(env, action, `call_${head.step + 1}`) : action;
}

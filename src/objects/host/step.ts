import { trainerFieldsIn } from "../../core/action.ts";
import type { Environment } from "../../core/environment.ts";
import { advance, type Frame, settle } from "../../core/episode.ts";
import { GymError, tooLarge } from "../../core/errors.ts";
import { digest, exceedsBytes, utf8Length } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { combined, recordOf, type StepRecord } from "../../core/result.ts";
import { partsOf } from "../../core/tools/message.ts";
import { WorkBudget } from "../../core/work.ts";
import type { Caller, Gym } from "../bindings.ts";
import { logError, logEvent } from "../log.ts";
import {
  type Cohort,
  frameOf,
  type Head,
  type PreparedAction,
  type PreparedStep,
  prepare,
  StepStart,
} from "./cohort.ts";
import type { CohortHeader } from "./header.ts";

export function isConcealed(header: CohortHeader, caller: Caller): boolean {
  return header.run?.sealed === true && caller.role === "agent";
}

/** The environment, if the code that is deployed can still go on with this cohort. */
export function currentEnvironment(gym: Gym, header: CohortHeader): Environment | undefined {
  const env = gym.environments.get(header.env);
  return env?.version === header.env_version ? env : undefined;
}

export function continuingEnvironment(gym: Gym, header: CohortHeader): Environment {
  const env = currentEnvironment(gym, header);
  if (env) return env;
  throw new GymError(
    "conflict",
    `This episode was made by version ${header.env_version} of ${header.env}, which this server no longer runs; it can be read but not continued`,
  );
}

/** An episode that has ended is left to the step's own refusal. */
export function checkAtStep(head: Head, atStep: number | null | undefined, who = "The episode"): void {
  if (atStep == null || head.done || head.index === atStep) return;
  throw new GymError("conflict", `${who} is at step ${head.index}, not ${atStep}; no step was taken`);
}

/** The bytes that a record counts toward its episode's limit. */
function countedBytes({ run }: CohortHeader, body: string): number {
  // By trying actions of different sizes an agent can measure the room left, so hidden fields take none.
  const counted = run?.sealed
    ? JSON.stringify({ ...JSON.parse(body), info: undefined, revealed: undefined })
    : body;
  return utf8Length(counted);
}

/** The item counts in every request, since what an environment builds from it may have left the memory. */
export function workBudgetOf(env: Environment, { plan }: CohortHeader, advice: string): WorkBudget {
  const work = new WorkBudget(env, () => advice);
  work.chargeItem(plan);
  return work;
}

/**
 * Computes a member's next step, and changes nothing. A refusal spends no step, so every check comes
 * before the environment judges the action: one that came after would tell whether the action was right.
 */
export function prepareStep(
  gym: Gym,
  cohort: Cohort,
  member: number,
  action: unknown,
  caller: Caller,
  groupWork?: WorkBudget,
): PreparedAction {
  const { header } = cohort;
  const env = continuingEnvironment(gym, header);
  const [supplied] = isConcealed(header, caller) ? trainerFieldsIn(env, action) : [];
  if (supplied) throw new GymError("forbidden", `In a sealed run an agent key may not supply ${supplied}`);
  const head = cohort.head(member);
  let bytes = head.bytes + countedBytes(header, head.body);
  if (!head.done && exceedsBytes(JSON.stringify(action) ?? "", LIMITS.episodeBytes - bytes)) {
    throw tooLarge("With this action the episode", LIMITS.episodeBytes);
  }
  if (!head.done) {
    const work = groupWork ?? workBudgetOf(env, header, "take another action");
    // Not for a single episode: in a sealed run the size of its state must stay hidden.
    groupWork?.chargeState(head.state);
    work.chargeAction(header.plan, action, head.index);
  }

  const parts = partsOf(env, action);
  const steps: PreparedStep[] = [];
  const rewardsSoFar = (): number[] => [
    ...cohort.rewards(member),
    ...steps.map(({ record }) => record.reward ?? 0),
  ];
  for (const [index, part] of parts.entries()) {
    const before = steps.at(-1);
    if (before) bytes += countedBytes(header, before.body);
    const frame: Frame = advance(
      env,
      header.plan,
      before ? frameOf(before) : new StepStart(head),
      part.action,
    );
    // Calls that were judged cannot be refused any more, so a full episode leaves out the later ones.
    const isLast = frame.done || index === parts.length - 1 || bytes > LIMITS.episodeBytes;
    const record = recordOf(env, header, frame, isLast ? part.withRest() : part.action, rewardsSoFar);
    record.bytes = bytes;
    if (before) record.call_index = index;
    if (before && isLast) record.whole_digest = digest(action);
    steps.push(prepare(record, frame.state));
    if (isLast) break;
  }
  return { steps, record: combined(steps.map(({ record }) => record)) };
}

/** Remembers that a step failed through a fault of the server, so that a run does not blame the agent for stopping. */
export function noteFault(cohort: Cohort, member: number): void {
  const { header } = cohort;
  const { index } = cohort.head(member);
  if (!header.run || header.faults?.[member] === index) return;
  header.faults = { ...header.faults, [member]: index };
  cohort.saveHeader();
}

/** Ends an unfinished member. If a fault stopped it, or it cannot be settled, it ends with no verdict. */
function prepareSettlement(gym: Gym, cohort: Cohort, member: number, context_overflow?: true): PreparedStep {
  const { header } = cohort;
  const head = cohort.head(member);
  const env = currentEnvironment(gym, header);
  if (env && header.faults?.[member] !== head.index) {
    try {
      const frame = settle(env, header.plan, frameOf(head));
      const record = recordOf(env, header, frame, undefined, () => cohort.rewards(member));
      return prepare({ ...record, settled: true, context_overflow }, frame.state);
    } catch (error) {
      logError("fault", error, { episode_id: header.ids[member] });
    }
  }
  const { step, observation, return: soFar, state } = frameOf(head);
  const record: StepRecord = { step, observation, reward: null, done: true, truncated: true, return: soFar };
  return prepare({ ...record, settled: true }, state);
}

export function logEnd({ bindings }: Gym, { header }: Cohort, member: number): void {
  const { env, ids, run } = header;
  logEvent(bindings, "episode_ended", { episode_id: ids[member], env, run_id: run?.run_id });
}

/** Ends the member, and returns whether it was still unfinished. */
export function settleMember(gym: Gym, cohort: Cohort, member: number, contextOverflow?: true): boolean {
  if (cohort.head(member).done) return false;
  cohort.append(member, prepareSettlement(gym, cohort, member, contextOverflow));
  logEnd(gym, cohort, member);
  return true;
}

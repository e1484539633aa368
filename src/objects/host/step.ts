import { trainerFieldsIn } from "../../core/action.ts";
import type { Environment } from "../../core/environment.ts";
import { advancing, type Frame, settle } from "../../core/episode.ts";
import { GymError, tooLarge } from "../../core/errors.ts";
import { digest, exceedsBytes, utf8Length } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { andThen, type MayAsk } from "../../core/outside/answering.ts";
import { combined, recordOf, type StepRecord } from "../../core/result.ts";
import { type ActionPart, partsOf } from "../../core/tools/message.ts";
import { WorkBudget } from "../../core/work.ts";
import type { Caller, Gym } from "../bindings.ts";
import { Unavailable } from "../failures.ts";
import { logError, logEvent } from "../log.ts";
import type { Cohort } from "./cohort.ts";
import { frameOf, type Head, type PreparedAction, type PreparedStep, prepare, StepStart } from "./entries.ts";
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

/** An episode that has ended passes here: the step itself refuses it. */
export function checkAtStep(head: Head, atStep: number | null | undefined, who = "The episode"): void {
  if (atStep == null || head.done || head.index === atStep) return;
  throw new GymError("conflict", `${who} is at step ${head.index}, not ${atStep}; no step was taken`);
}

export function endedMeanwhile(): GymError {
  return new GymError("finished", "The episode was ended while this step waited for an outside call");
}

/** After a wait: the episode must still be where the step began. */
export function checkUnmoved(head: Head, from: number): void {
  if (head.index === from) return;
  throw head.done
    ? endedMeanwhile()
    : new Unavailable("The step before this one failed to be stored; retry", 1);
}

/**
 * After an outside call fails in a sealed run, only the same action may be sent again. Otherwise an agent would get
 * a second guess: the call itself can show that an action was wrong, and an action can be written to make a judge fail.
 */
export function bindToAction(cohort: Cohort, member: number, action: unknown): void {
  const step = cohort.head(member).index;
  if (cohort.header.bound?.step === step) return;
  cohort.header.bound = { step, digest: digest(action) };
  cohort.saveHeader();
}

function checkBoundAction({ bound }: CohortHeader, head: Head, action: unknown): void {
  if (bound?.step !== head.index || bound.digest === digest(action)) return;
  throw new GymError(
    "conflict",
    "An outside call failed for another action at this step, and a sealed run allows no second guess; send that action again",
  );
}

type Size = Required<Pick<StepRecord, "bytes" | "call_bytes">>;

/** The size of an episode up to and with this record, as its limits count it. */
function sizeWith({ run }: CohortHeader, bytesBefore: number, body: string): Size {
  if (!run?.sealed) return { bytes: bytesBefore + utf8Length(body), call_bytes: 0 };
  // By trying actions of different sizes an agent can measure the room left, so hidden fields take none.
  const record: StepRecord = JSON.parse(body);
  const { info: _info, revealed: _revealed, outside_calls, call_bytes = 0, ...shown } = record;
  return {
    bytes: bytesBefore + utf8Length(JSON.stringify(shown)),
    call_bytes: call_bytes + utf8Length(JSON.stringify(outside_calls) ?? ""),
  };
}

function checkRoom({ bytes, call_bytes }: Size, action: unknown): void {
  if (exceedsBytes(JSON.stringify(action) ?? "", LIMITS.episodeBytes - bytes))
    throw tooLarge("With this action the episode", LIMITS.episodeBytes);
  if (call_bytes > LIMITS.sealedEpisodeCallBytes)
    throw tooLarge("The text of this episode's outside calls", LIMITS.sealedEpisodeCallBytes);
}

/** The item is charged in every request, since what an environment builds from it may no longer be cached. */
export function workBudgetOf(env: Environment, { plan }: CohortHeader, advice: string): WorkBudget {
  const work = new WorkBudget(env, () => advice);
  work.chargeItem(plan);
  return work;
}

/** An action on its way to being stored. `steps` are those of its parts that have been computed. */
interface Preparation {
  env: Environment;
  cohort: Cohort;
  member: number;
  action: unknown;
  parts: ActionPart[];
  steps: PreparedStep[];
}

/** Computes the next part's step from `start`, and then those of the later parts. */
function prepareParts(preparation: Preparation, start: Frame, size: Size): MayAsk<PreparedAction> {
  const { env, cohort, member, action, parts, steps } = preparation;
  const { header } = cohort;
  const index = steps.length;
  const part = parts[index] as ActionPart;
  return andThen(advancing(env, header.plan, start, part.action), (frame): MayAsk<PreparedAction> => {
    // Calls that were judged cannot be refused any more, so a full episode leaves out the later ones.
    const isFull = size.bytes > LIMITS.episodeBytes || size.call_bytes > LIMITS.sealedEpisodeCallBytes;
    const isLast = frame.done || index === parts.length - 1 || isFull;
    const record = recordOf(env, header, frame, isLast ? part.withRest() : part.action, () => [
      ...cohort.rewards(member),
      ...steps.map((step) => step.record.reward ?? 0),
    ]);
    record.bytes = size.bytes;
    if (size.call_bytes > 0) record.call_bytes = size.call_bytes;
    if (index > 0) record.call_index = index;
    if (index > 0 && isLast) record.whole_digest = digest(action);
    const prepared = prepare(record, frame.state);
    steps.push(prepared);
    if (!isLast)
      return prepareParts(preparation, frameOf(prepared), sizeWith(header, size.bytes, prepared.body));
    return { steps, record: combined(steps.map((step) => step.record)) };
  });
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
): MayAsk<PreparedAction> {
  const { header } = cohort;
  const env = continuingEnvironment(gym, header);
  const [supplied] = isConcealed(header, caller) ? trainerFieldsIn(env, action) : [];
  if (supplied) throw new GymError("forbidden", `In a sealed run an agent key may not supply ${supplied}`);
  const head = cohort.head(member);
  const size = sizeWith(header, head.bytes, head.body);
  if (!head.done) {
    if (isConcealed(header, caller)) checkBoundAction(header, head, action);
    checkRoom(size, action);
    const work = groupWork ?? workBudgetOf(env, header, "take another action");
    // Not for a single episode: in a sealed run the size of its state must stay hidden.
    groupWork?.chargeState(head.state);
    work.chargeAction(header.plan, action, head.index);
  }
  const preparation = { env, cohort, member, action, parts: partsOf(env, action), steps: [] };
  return prepareParts(preparation, new StepStart(head), size);
}

/** Remembers a step that failed through the server or an endpoint, so that a run does not blame the agent for stopping. */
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

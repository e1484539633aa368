import type { Environment } from "../core/environment.ts";
import { GymError } from "../core/errors.ts";
import { UnusableAnswer } from "../core/outside/calls.ts";
import { type AnswerRules, Replay } from "../core/replay.ts";
import { readReset } from "../core/reset.ts";
import type { StepRecord } from "../core/result.ts";
import type { Trajectory, Unfollowed } from "../core/wire.ts";
import { WorkBudget } from "../core/work.ts";
import { type BankItem, findBank, readBankItems } from "../objects/bank/lookup.ts";
import { endpointsOf, environmentOf, type Gym } from "../objects/bindings.ts";
import type { BankEntry } from "../objects/catalogue/api.ts";
import { toGymError } from "../objects/failures.ts";
import { type CohortHeader, HEADER_FORMATS } from "../objects/host/header.ts";
import { originOf, recordedOptions } from "../objects/host/origin.ts";
import { deliveryOf } from "../objects/host/outbox.ts";
import { answerCalls, Computation } from "../objects/outside/computation.ts";
import { EndpointFailed } from "../objects/outside/failures.ts";
import { countedVerdict } from "../objects/run/delivery.ts";
import type { Replayed, Replayer, ReplayJob, StoredEpisode } from "../objects/run/regrading.ts";

/** Episodes that wait for a judge at once. */
const ASKING_AT_ONCE = 16;

type Played = StoredEpisode & Trajectory;
type Header = Omit<CohortHeader, "initial">;

interface UnderWay {
  header: Header;
  replay: Replay;
  computation: Computation<Unfollowed | undefined>;
}

function answerRules({ bindings }: Gym, { endpoints }: ReplayJob): AnswerRules {
  const chosen = new Map(Object.entries(endpoints));
  return {
    answering: (name) => chosen.get(name) ?? name,
    keeps({ endpoint, model }) {
      const today = endpointsOf(bindings).get(endpoint);
      return !chosen.has(endpoint) && !(today && "model" in today && today.model !== model);
    },
  };
}

function failureAt(step: number, thrown: unknown, { run }: ReplayJob): Replayed {
  const error = toGymError(thrown, { run_id: run.run_id });
  if (error.code !== "unavailable" && error.code !== "too_large")
    return { unfollowed: { step, reason: error.message } };
  const isRequestRefused = error instanceof EndpointFailed && error.isRequestRefused;
  return {
    error,
    step,
    isEpisodeSpecific: isRequestRefused || error instanceof UnusableAnswer || error.code === "too_large",
  };
}

function outcomeOf({ header, replay, computation }: UnderWay, job: ReplayJob): Replayed {
  try {
    const unfollowed = computation.result();
    if (unfollowed) return { unfollowed };
    const [initial, ...later] = replay.records as [StepRecord, ...StepRecord[]];
    const last = later.at(-1) as StepRecord;
    last.verdict = countedVerdict(last, job.run.sealed);
    const steps = later.filter(({ settled }) => !settled);
    return { delivery: deliveryOf({ ...header, initial }, 0, last, steps), asked: replay.asked };
  } catch (error) {
    return failureAt(replay.records.length, error, job);
  }
}

/** Makes the starts of stored episodes again, under today's environment. */
class Starts {
  readonly #gym: Gym;
  readonly #env: Environment;
  readonly #banks = new Map<string, BankEntry>();

  constructor(gym: Gym, env: Environment) {
    this.#gym = gym;
    this.#env = env;
  }

  async #bankItem(reference: string, id: string): Promise<BankItem | undefined> {
    const { bindings } = this.#gym;
    const bank = this.#banks.get(reference) ?? (await findBank(bindings, this.#env.id, reference));
    this.#banks.set(reference, bank);
    return (await readBankItems(bindings, this.#env, bank, [{ id }]))[0]?.();
  }

  async headerOf(stored: Played, { run }: ReplayJob): Promise<Header> {
    const env = this.#env;
    const reset = readReset(env, { ...stored.reset, run_id: run.run_id });
    const banked =
      reset.bank === undefined ? undefined : await this.#bankItem(reset.bank, String(reset.item_id));
    const origin = originOf(env, reset, stored.seed ?? 0, banked);
    // It keeps its id, which today's schema of an inline item could change, so that it pairs with its source.
    Object.assign(origin.plan, { history: stored.history, item_id: stored.item_id });
    return {
      ...origin,
      format: HEADER_FORMATS.current,
      env: env.id,
      env_version: env.version,
      created_at: Date.parse(stored.created_at),
      reset: recordedOptions(reset, origin),
      ids: [stored.episode_id],
      run: { ...run, first_number: stored.number },
    };
  }
}

function isWithin(work: WorkBudget, { plan }: Header, { steps }: Played): boolean {
  try {
    work.chargeItem(plan);
    work.chargeEpisode(plan);
    for (const { action, step } of steps) work.chargeAction(plan, action, step - 1);
    return true;
  } catch (error) {
    if (error instanceof GymError && error.code === "too_large") return false;
    throw error;
  }
}

export const replayEpisodes: Replayer = async (gym, job, episodes) => {
  const env = environmentOf(gym, job.env);
  const starts = new Starts(gym, env);
  const rules = answerRules(gym, job);
  const work = new WorkBudget(env, () => "");
  const begun: (UnderWay | Replayed)[] = [];
  const asking: UnderWay["computation"][] = [];
  for (const stored of episodes as Played[]) {
    if (asking.length === ASKING_AT_ONCE) break;
    try {
      const header = await starts.headerOf(stored, job);
      // The first is played whatever it costs, so that every pass makes progress.
      if (!isWithin(work, header, stored) && begun.length > 0) break;
      const replay = new Replay(env, header, rules);
      const computation = new Computation(() => replay.follow(stored));
      begun.push({ header, replay, computation });
      if (computation.calls) asking.push(computation);
    } catch (error) {
      begun.push(failureAt(0, error, job));
    }
  }
  await answerCalls(gym, asking);
  return begun.map((each) => ("replay" in each ? outcomeOf(each, job) : each));
};

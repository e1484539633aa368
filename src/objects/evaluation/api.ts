import { GymError, invalid } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import type { EvaluationRequest, ResumeRequest, RunRequest, RunSummary } from "../../core/wire.ts";
import type { Dispatcher } from "../../engine/lane.ts";
import { type Assignment, type Ending, type PlayFailure, Schedule } from "../../engine/schedule.ts";
import { firstState, type PlannedRun, type ScheduleState } from "../../engine/state.ts";
import type { ReceivedReply } from "../../engine/tally.ts";
import type { Gym } from "../bindings.ts";
import { catalogueStub } from "../catalogue/stub.ts";
import { logError, logEvent } from "../log.ts";
import { reusedRequestId } from "../request-ids.ts";
import { runStub } from "../run/stub.ts";
import { unknownEvaluation } from "./ids.ts";
import { callLanes } from "./lane.ts";
import { ignoreMissing, type OwnReport, ownReport } from "./report.ts";
import { choicesOf, type EvaluationSettings, playerOf, runRequestsFor } from "./settings.ts";
import { EvaluationStore, type Outcome } from "./store.ts";

/** With the backoff of endpoints/post.ts: 16 s for an endpoint that is down, and 5 minutes of 429s. */
const RULES = { retries: 5, rateRetries: 8, isUnattended: true };
/** The runtime gives up on an alarm after six failures, so a lane that is silent this long is woken again. */
const WATCH_MS = 60_000;
const RETRY_MS = 2000;

/** What an evaluation needs from the layer above. */
export interface RunServices {
  createRun(request: RunRequest): Promise<RunSummary>;
  closeRun(runId: string): Promise<RunSummary>;
}

interface Loaded {
  settings: EvaluationSettings;
  schedule: Schedule;
  outcome?: Outcome;
  /** The schedule's state as it was last written. */
  saved: string;
}

/** An evaluation: it keeps the schedule and the replies, and its lanes do the playing. */
export class EvaluationApi implements Dispatcher {
  readonly #gym: Gym;
  readonly #id: string;
  readonly #storage: DurableObjectStorage;
  readonly #services: RunServices;
  readonly #store: EvaluationStore;
  readonly #lastCallAt = new Map<number, number>();
  #cached: Loaded | undefined;
  #closing: Promise<void> | undefined;

  constructor(gym: Gym, id: string, storage: DurableObjectStorage, services: RunServices) {
    this.#gym = gym;
    this.#id = id;
    this.#storage = storage;
    this.#services = services;
    this.#store = new EvaluationStore(storage);
  }

  #find(): Loaded | undefined {
    const store = this.#store;
    if (!this.#cached && store.open()) {
      const settings = store.read("settings") as EvaluationSettings;
      const state = store.read("state") as ScheduleState;
      const schedule = new Schedule(state, { ...RULES, runs: settings.runs }, store.replies);
      this.#cached = { settings, schedule, outcome: store.read("outcome"), saved: JSON.stringify(state) };
    }
    return this.#cached;
  }

  #open(): Loaded {
    const loaded = this.#find();
    if (!loaded) throw unknownEvaluation();
    return loaded;
  }

  /** Changes the schedule atomically, in storage and in memory. Waking lanes and closing runs are left to the alarm. */
  #change<T>(work: (schedule: Schedule) => T): T {
    const loaded = this.#open();
    const { schedule } = loaded;
    try {
      return this.#storage.transactionSync(() => {
        const [asleep, hadEnded] = [schedule.sleepingLanes, loaded.outcome !== undefined];
        const value = work(schedule);
        if (!loaded.outcome && schedule.state.ended === schedule.total) this.#setOutcome("complete", false);
        const text = JSON.stringify(schedule.state);
        if (text !== loaded.saved) this.#store.write("state", schedule.state);
        loaded.saved = text;
        const mustWake = schedule.sleepingLanes.some((lane) => !asleep.includes(lane));
        if (mustWake || (loaded.outcome && !hadEnded)) void this.#storage.setAlarm(Date.now());
        return value;
      });
    } catch (error) {
      this.#cached = undefined;
      throw error;
    }
  }

  #setOutcome(status: Outcome["status"], isClosed: boolean): void {
    this.#open().outcome = { status, isClosed };
    this.#store.write("outcome", { status, isClosed });
  }

  async #settingsFor(request: EvaluationRequest, earlier?: EvaluationSettings): Promise<EvaluationSettings> {
    const choices = choicesOf(request, earlier?.choices);
    const player = playerOf(this.#gym, choices);
    const requests = await runRequestsFor(this.#gym, choices, player, earlier?.runs);
    const runs: PlannedRun[] = [];
    for (const [index, asked] of requests.entries()) {
      const request_id = digest([index, asked]);
      const { run_id, env, created_at, episodes } = await this.#services.createRun({ ...asked, request_id });
      runs.push({ run_id, env, created_at, episodes: episodes as number });
    }
    return { choices, player, runs, created_at: Date.now(), digest: digest(request) };
  }

  /** `earlier` holds the settings of the evaluation that `request.like` names, if it exists. */
  async create(request: EvaluationRequest, earlier?: EvaluationSettings): Promise<OwnReport> {
    if (!this.#find() && request.like && !earlier) throw invalid(["like"], unknownEvaluation().message);
    const settings = this.#find()?.settings ?? (await this.#settingsFor(request, earlier));
    if (settings.digest !== digest(request)) throw reusedRequestId();
    // It is listed before it begins, so that nothing spends money unseen.
    await catalogueStub(this.#gym.bindings).addEvaluation(this.#id);
    if (!this.#find()) {
      this.#storage.transactionSync(() => {
        this.#store.create();
        this.#store.write("settings", settings);
        this.#store.write("state", firstState(settings.choices.concurrency, { ...settings.choices.budget }));
      });
      this.#change((schedule) => schedule.start());
      logEvent(this.#gym.bindings, "evaluation_created", { evaluation_id: this.#id });
    }
    if (this.#open().settings.digest !== digest(request)) throw reusedRequestId();
    return this.report();
  }

  /** With the budget and the concurrency as they are now. */
  settings(): EvaluationSettings {
    const { settings, schedule } = this.#open();
    const { budget, pace } = schedule.state;
    return { ...settings, choices: { ...settings.choices, budget, concurrency: pace.most } };
  }

  report(): OwnReport {
    const { settings, schedule, outcome } = this.#open();
    return ownReport(this.#id, settings, schedule, outcome);
  }

  pause(): OwnReport {
    if (!this.#open().outcome) this.#change((schedule) => schedule.pause());
    return this.report();
  }

  resume(request: ResumeRequest): OwnReport {
    const { outcome } = this.#open();
    if (outcome?.status === "cancelled")
      throw new GymError("finished", "The evaluation was cancelled, so it cannot go on");
    if (!outcome) this.#change((schedule) => schedule.start(request));
    return this.report();
  }

  async cancel(): Promise<OwnReport> {
    if (!this.#open().outcome) {
      this.#change((schedule) => {
        schedule.cancel();
        this.#setOutcome("cancelled", false);
      });
    }
    await this.#close();
    return this.report();
  }

  async remove(): Promise<void> {
    const { bindings } = this.#gym;
    const { run_ids } = await this.cancel();
    for (const runId of run_ids) await runStub(bindings, runId).remove().catch(ignoreMissing);
    await catalogueStub(bindings).removeEvaluation(this.#id);
    this.#cached = undefined;
    await this.#storage.deleteAll();
  }

  #changeForLane<T>(lane: number, work: (schedule: Schedule) => T): T {
    this.#lastCallAt.set(lane, Date.now());
    return this.#change(work);
  }

  take(lane: number): Assignment | undefined {
    return this.#changeForLane(lane, (schedule) => schedule.take(lane));
  }

  permit(lane: number, number: number): boolean {
    return this.#changeForLane(lane, (schedule) => schedule.permit(lane, number));
  }

  replied(lane: number, number: number, received: ReceivedReply): void {
    this.#changeForLane(lane, (schedule) => schedule.replied(lane, number, received));
  }

  ended(lane: number, number: number, ending: Ending): void {
    this.#changeForLane(lane, (schedule) => schedule.ended(lane, number, ending));
  }

  failed(lane: number, number: number, failure: PlayFailure): void {
    this.#changeForLane(lane, (schedule) => schedule.failed(lane, number, failure));
  }

  /** Closes the runs, and erases what only the playing needed. A cancel and the alarm share the work. */
  #close(): Promise<void> {
    const close = async (): Promise<void> => {
      const { settings, outcome } = this.#open();
      if (!outcome || outcome.isClosed) return;
      for (const { run_id } of settings.runs) {
        const run = await this.#services.closeRun(run_id).catch(ignoreMissing);
        if (run?.pending) throw new GymError("unavailable", "A run is still waiting for its episodes; retry");
      }
      const lanes = Array.from({ length: this.#store.read("lanes") ?? 0 }, (_, lane) => lane);
      await callLanes(this.#gym.bindings, this.#id, lanes, (stub) => stub.dismiss());
      this.#store.removeReplies();
      this.#setOutcome(outcome.status, true);
      logEvent(this.#gym.bindings, "evaluation_ended", { evaluation_id: this.#id, status: outcome.status });
    };
    this.#closing ??= close().finally(() => {
      this.#closing = undefined;
    });
    return this.#closing;
  }

  async #wakeLanes({ settings, schedule }: Loaded): Promise<void> {
    const isSilent = (lane: number): boolean => Date.now() - (this.#lastCallAt.get(lane) ?? 0) >= WATCH_MS;
    const lanes = [...new Set([...schedule.sleepingLanes, ...schedule.busyLanes.filter(isSilent)])];
    const count = Math.max(0, ...lanes.map((lane) => lane + 1));
    if (count > (this.#store.read("lanes") ?? 0)) this.#store.write("lanes", count);
    const orders = { evaluation_id: this.#id, player: settings.player, model: settings.choices.model };
    await callLanes(this.#gym.bindings, this.#id, lanes, (stub, lane) => stub.wake({ ...orders, lane }));
  }

  async alarm(): Promise<void> {
    const loaded = this.#find();
    if (!loaded) return;
    let waitMs = WATCH_MS;
    try {
      await (loaded.outcome ? this.#close() : this.#wakeLanes(loaded));
    } catch (error) {
      logError("evaluation_stalled", error, { evaluation_id: this.#id });
      waitMs = RETRY_MS;
    }
    const now = this.#find();
    const hasWork = now && (now.outcome ? !now.outcome.isClosed : now.schedule.busyLanes.length > 0);
    // A change that came meanwhile has set the alarm already.
    if (hasWork && (await this.#storage.getAlarm()) === null)
      await this.#storage.setAlarm(Date.now() + waitMs);
  }
}

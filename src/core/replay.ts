import type { Environment } from "./environment.ts";
import { advancing, beginning, type Frame, fullObservation, settle } from "./episode.ts";
import { canonicalJson, type JsonObject } from "./json.ts";
import { isDirect } from "./outside/answering.ts";
import type { Answer, Asking, Call, OutsideCall } from "./outside/calls.ts";
import { type Origin, recordOf, type StepRecord } from "./result.ts";
import { partsOf } from "./tools/message.ts";
import type { Trajectory, Unfollowed } from "./wire.ts";

type Stored = Pick<Trajectory, "initial" | "steps" | "settlement"> & { context_overflow: boolean };
type StoredResult = Trajectory["initial"];

export interface AnswerRules {
  /** Whether a stored answer may be used again. */
  keeps(stored: OutsideCall): boolean;
  /** The endpoint that now answers the calls to `endpoint`. */
  answering(endpoint: string): string;
}

/** Plays an episode's stored replies under today's environment, for as long as it shows what the model saw then. */
export class Replay {
  /** The start, the steps so far, and a settlement if there is one. */
  readonly records: StepRecord[] = [];
  /** The outside calls that were made afresh. */
  asked = 0;
  readonly #env: Environment;
  readonly #origin: Origin;
  readonly #rules: AnswerRules;

  constructor(env: Environment, origin: Origin, rules: AnswerRules) {
    this.#env = env;
    this.#origin = origin;
    this.#rules = rules;
  }

  /** Answers from the step's stored calls where it can. Those cost nothing now, so they lose their usage. */
  *#withAnswers(work: Asking<Frame>, { outside_calls = [] }: StoredResult): Asking<Frame> {
    const keyOf = ({ kind, endpoint, request }: Call): string => canonicalJson([kind, endpoint, request]);
    const unused = outside_calls.filter(this.#rules.keeps).map((call) => ({ key: keyOf(call), call }));
    const takeStored = (call: Call): Answer | undefined => {
      const key = keyOf(call);
      const index = unused.findIndex((stored) => stored.key === key);
      const [found] = index < 0 ? [] : unused.splice(index, 1);
      return (
        found && {
          answer: found.call.answer,
          model: found.call.model,
          finish_reason: found.call.finish_reason,
        }
      );
    };
    let latest = work.next();
    while (!latest.done) {
      const stored = latest.value.map(takeStored);
      const unanswered = latest.value
        .filter((_, index) => !stored[index])
        .map((call) => ({ ...call, endpoint: this.#rules.answering(call.endpoint) }));
      const fresh = unanswered.length > 0 ? [...(yield unanswered)] : [];
      this.asked += unanswered.length;
      latest = work.next(stored.map((answer) => answer ?? (fresh.shift() as Answer)));
    }
    return latest.value;
  }

  /** Records a step. It goes through JSON, as on a host, so that the next step cannot depend on what JSON would lose. */
  #record(frame: Frame, action?: unknown, more?: Partial<StepRecord>): Frame {
    const rewards = (): number[] => this.records.slice(1).map(({ reward }) => reward ?? 0);
    const record = recordOf(this.#env, this.#origin, frame, action, rewards);
    this.records.push(JSON.parse(JSON.stringify({ ...record, ...more })));
    return JSON.parse(JSON.stringify({ ...frame, outside_calls: undefined }));
  }

  /** Whether the model was shown then what it would be shown now. */
  #showsSame({ observation, metadata: { prompt, messages }, step }: StoredResult): boolean {
    const [env, { plan }] = [this.#env, this.#origin];
    const record = this.records.at(-1) as StepRecord;
    const same = (a: unknown, b: unknown): boolean => canonicalJson(a ?? null) === canonicalJson(b ?? null);
    if (same(observation, fullObservation(record))) return true;
    if (plan.prompt || plan.chat)
      return same([prompt ?? null, messages ?? null], [record.prompt ?? null, record.messages ?? null]);
    // Release 0.1.0 stored no history, so the figures that an observation takes from it cannot be made again.
    if (!env.history || plan.history !== undefined) return false;
    const occasion = { task_id: plan.task_id, rules: plan.rules, level: plan.level, step };
    return env.render(observation as JsonObject, occasion) === env.render(fullObservation(record), occasion);
  }

  /** Takes a step for each part of a stored action, until the episode ends. The first carries the reply's usage. */
  *#replayParts(
    from: Frame,
    stored: Stored["steps"][number],
    parts: ReturnType<typeof partsOf>,
  ): Asking<Frame> {
    const { usage, usage_claimed, finish_reason, metadata } = stored;
    let frame = from;
    for (const [index, part] of parts.entries()) {
      const given = advancing(this.#env, this.#origin.plan, frame, part.action);
      const next = isDirect(given) ? given : yield* this.#withAnswers(given, stored);
      frame = this.#record(next, next.done ? part.withRest() : part.action, {
        ...(index === 0 && { usage, usage_claimed, finish_reason }),
        call_index: (metadata.call_index ?? 0) + index || undefined,
      });
      if (frame.done) break;
    }
    return frame;
  }

  /** Returns why the episode could not be followed, or undefined if it reached an end, perhaps an earlier one. */
  *follow({ initial, steps, settlement, context_overflow }: Stored): Asking<Unfollowed | undefined> {
    const [env, { plan }] = [this.#env, this.#origin];
    let frame = this.#record(yield* this.#withAnswers(beginning(env, plan), initial));
    let differsAt = this.#showsSame(initial) ? undefined : 0;
    for (const stored of steps) {
      // A message's later calls were written before the model saw the results of its earlier ones.
      if (frame.done || (differsAt !== undefined && !stored.metadata.call_index)) break;
      // The last stored step also holds the calls of its message that were never run.
      const parts = partsOf(env, stored.action);
      frame = yield* this.#replayParts(frame, stored, parts);
      if (!frame.done && (parts.length > 1 || !this.#showsSame(stored))) differsAt ??= stored.step;
    }
    if (frame.done) return undefined;
    if (differsAt !== undefined && frame.step < steps.length) {
      const shown = differsAt === 0 ? "The first observation" : `The result of step ${differsAt}`;
      return { step: differsAt, reason: `${shown} differs from the one that the model replied to` };
    }
    if (!settlement)
      return { step: frame.step, reason: "The episode now goes on past the model's last reply" };
    this.#record(settle(env, plan, frame), undefined, {
      settled: true,
      context_overflow: context_overflow || undefined,
    });
    return undefined;
  }
}

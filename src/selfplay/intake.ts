import type { JsonObject } from "../core/json.ts";
import type { Item } from "../environments/osint/schema.ts";
import { RULE_SETS } from "../environments/osint-proposer/rules.ts";
import type { Reason, Validation } from "../environments/osint-proposer/schema.ts";
import {
  acceptedItem,
  batchStatistics,
  scoreProposal,
  scriptedCompletion,
  selfPlaySubgraph,
  toolTrace,
} from "../environments/osint-proposer/selfplay.ts";
import type { Assignment } from "./datasets.ts";
import type { Outcome, Sampler, Usage } from "./sampler.ts";
import type { Setup } from "./setup.ts";

/** A prompt whose reply is not valid is asked again, with less randomness. */
const ATTEMPTS = [
  { temperature: 0.7, top_p: 0.9 },
  { temperature: 0.5, top_p: 0.85 },
  { temperature: 0.3, top_p: 0.8 },
];
const LARGEST_SEED = 2 ** 31 - 1;

type Source = "model" | "script";

export interface TaskCounts {
  from_model: number;
  from_script: number;
}

interface Origin {
  source: Source;
  /** The number of the prompt, or of the scripted completion. */
  candidate: number;
  attempt: number;
}

/** A request that failed has an `error` in place of the rest. */
interface Report extends Origin {
  error?: string;
  completion?: string;
  validation?: Validation;
  /** With the scripted judge. */
  reward?: number;
  /** Null unless the task was accepted. */
  task_id?: string | null;
}

/**
 * Figures of the model's own replies.
 * Scripted completions do not count, and failed requests count only in `errors`.
 */
export interface GeneratorFigures extends Usage {
  valid: number;
  errors: number;
  generator_valid_rate: number | null;
  top_invalid_reasons: [Reason, number][];
}

export function countTasks(tasks: Item[]): TaskCounts {
  const from = (source: Source): number => tasks.filter(({ metadata }) => metadata?.source === source).length;
  return { from_model: from("model"), from_script: from("script") };
}

/** Validates completions in turn, and keeps the valid ones as tasks until the quota is met. */
export class Intake {
  readonly tasks: Item[] = [];
  readonly reports: Report[] = [];
  readonly traces: JsonObject[] = [];
  /** Null if no model was asked. */
  figures: GeneratorFigures | null = null;
  readonly #setup: Setup;
  readonly #assignment: Assignment;
  readonly #idPrefix: string;
  readonly #seen: string[];

  constructor(setup: Setup, assignment: Assignment, label: string) {
    this.#setup = setup;
    this.#assignment = assignment;
    this.#idPrefix = `${setup.options.pipeline}_${label}`;
    this.#seen = [...assignment.seen];
  }

  get #isFull(): boolean {
    return this.tasks.length >= this.#assignment.quota;
  }

  /**
   * Reports on the completion, and keeps it as a task if it is valid and the quota has room.
   * Returns whether it is valid.
   */
  #submit(origin: Origin, completion: string): boolean {
    const { graph, options, world, settings } = this.#setup;
    const scored = scoreProposal(completion, { graph, seen: this.#seen, options }, settings.rules);
    const { validation, reward, proposal } = scored;
    const task_id = validation.is_valid && !this.#isFull ? `${this.#idPrefix}_${this.tasks.length}` : null;
    this.reports.push({ ...origin, task_id, reward, validation, completion });
    this.traces.push({
      ...origin,
      task_id,
      question: proposal.question,
      claimed_trace: proposal.tool_trace,
      replayed_edges: validation.replayed_edges,
      replayed_trace: toolTrace(graph, validation.replayed_edges),
    });
    if (task_id === null) return validation.is_valid;
    const prompted = this.#assignment.paths[origin.candidate] ?? [];
    const fixed = settings.mode === "fixed" ? selfPlaySubgraph(graph, prompted) : undefined;
    const task = acceptedItem({ world }, task_id, scored, fixed);
    this.tasks.push({ ...task, metadata: { source: origin.source, ...task.metadata } });
    this.#seen.push(task.question);
    return true;
  }

  async #sample(generator: Sampler): Promise<void> {
    const { rows, random } = this.#assignment;
    let waiting = rows.map(({ prompt: [{ content }] }, candidate) => ({ prompt: content, candidate }));
    for (const [index, sampling] of ATTEMPTS.slice(0, this.#setup.settings.attempts).entries()) {
      if (this.#isFull) return;
      const outcomes = await generator.askAll(
        waiting.map(({ prompt, candidate }) => {
          const seed = random.branch("sample", candidate, index).int(0, LARGEST_SEED);
          return { prompt, sampling: { ...sampling, seed } };
        }),
      );
      // In the prompts' order, so that timing never decides which of two similar questions is the duplicate.
      waiting = waiting.filter(({ candidate }, position) => {
        const origin: Origin = { source: "model", candidate, attempt: index + 1 };
        const outcome = outcomes[position] as Outcome;
        if ("text" in outcome) return !this.#submit(origin, outcome.text);
        this.reports.push({ ...origin, ...outcome });
        return true;
      });
    }
  }

  #figuresOf(usage: Usage): GeneratorFigures {
    const replies = this.reports.flatMap(({ validation, reward = 0 }) =>
      validation
        ? { return: reward, facts: { valid: validation.is_valid, reasons: validation.reasons } }
        : [],
    );
    const valid = replies.filter(({ facts }) => facts.valid).length;
    return {
      ...usage,
      valid,
      errors: this.reports.length - replies.length,
      generator_valid_rate: replies.length > 0 ? valid / replies.length : null,
      top_invalid_reasons: batchStatistics(replies).top_invalid_reasons as [Reason, number][],
    };
  }

  /** The generator's tasks; the script's if there is no generator, or if none of its replies is valid. */
  async gather(generator?: Sampler): Promise<this> {
    if (generator) {
      await this.#sample(generator);
      this.figures = this.#figuresOf(generator.usage);
    }
    if (this.tasks.length > 0) return this;
    const { paths, rows } = this.#assignment;
    const usable = this.#setup.settings.mode === "fixed" ? paths.slice(0, rows.length) : paths;
    for (const [candidate, path] of usable.entries()) {
      this.#submit(
        { source: "script", candidate, attempt: 1 },
        scriptedCompletion(this.#setup.graph, path, RULE_SETS[this.#setup.settings.rules].spareWorkers),
      );
    }
    return this;
  }
}

import * as z from "zod";
import type { JsonObject } from "../../core/json.ts";
import { EndpointError } from "../../endpoints/errors.ts";
import { forEachIndex } from "../concurrency.ts";
import { ChatModel, type ModelFlags, type Usage } from "../model.ts";
import { Progress } from "../progress.ts";
import type { Role } from "./stage.ts";

const MOST_FAILURES_IN_A_ROW = 8;

/** A state of a model's weights, by the name that serves it. Without `base_url`, at its role's endpoint. */
export const CheckpointSchema = z.object({
  model: z.string().min(1),
  base_url: z.url({ protocol: /^https?$/ }).optional(),
});

export type Checkpoint = z.infer<typeof CheckpointSchema>;
export type Models = Record<Role, Checkpoint>;

export interface Request {
  prompt: string;
  sampling: JsonObject;
}

export type Outcome = { text: string } | { error: string };

/** One checkpoint in one role. */
export class Speaker {
  readonly #label: string;
  readonly #model: ChatModel;
  readonly #overrides: JsonObject | undefined;
  readonly #concurrency: number;
  #failuresInARow = 0;

  constructor(role: Role, flags: ModelFlags, concurrency: number) {
    this.#label = `The ${role} ${flags.model}`;
    this.#model = new ChatModel(flags);
    this.#overrides = flags.extraBody;
    this.#concurrency = concurrency;
  }

  get usage(): Usage {
    return this.#model.usage;
  }

  get baseUrl(): string {
    return this.#model.settings.base_url;
  }

  async #ask({ prompt, sampling }: Request): Promise<Outcome> {
    try {
      const text = await this.#model.reply([{ role: "user", content: prompt }], {
        ...sampling,
        ...this.#overrides,
      });
      this.#failuresInARow = 0;
      return { text };
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      this.#failuresInARow += Number(error.kind === "down");
      if (error.kind === "hopeless" || this.#failuresInARow >= MOST_FAILURES_IN_A_ROW) {
        throw new EndpointError(error.kind, `${this.#label} failed: ${error.message}`);
      }
      return { error: error.message };
    }
  }

  /** An outcome for each request, in their order. It throws if the endpoint has not given one reply. */
  async askAll(requests: Request[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    const progress = new Progress(this.#label, requests.length);
    await forEachIndex(requests.length, this.#concurrency, async (index) => {
      outcomes[index] = await this.#ask(requests[index] as Request);
      progress.advance();
    }).finally(() => progress.end());
    const [first] = outcomes;
    if (this.usage.replies === 0 && first && "error" in first) {
      throw new EndpointError("down", `${this.#label} gave no reply: ${first.error}`);
    }
    return outcomes;
  }
}

/** How to reach the two roles. */
export interface Endpoints {
  roles: Record<Role, ModelFlags>;
  concurrency: number;
}

export function speakerOf({ roles, concurrency }: Endpoints, role: Role, checkpoint: Checkpoint): Speaker {
  const { model, base_url: baseUrl = roles[role].baseUrl } = checkpoint;
  return new Speaker(role, { ...roles[role], model, baseUrl }, concurrency);
}

export function isSame(a: Checkpoint, b: Checkpoint): boolean {
  return a.model === b.model && a.base_url === b.base_url;
}

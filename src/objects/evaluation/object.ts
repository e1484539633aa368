import type { Server } from "../../engine/lane.ts";
import type { Gym } from "../bindings.ts";
import { type ObjectClass, RpcObject } from "../rpc.ts";
import { EvaluationApi, type RunServices } from "./api.ts";
import { evaluationIdOf } from "./ids.ts";
import { LaneApi } from "./lane.ts";

/** The server as an evaluation calls it: with an admin's rights, and request ids of its own. */
export type ServerFor = (gym: Gym, evaluationId: string) => Server & RunServices;

/** One class serves as an evaluation and as a lane of one, so that a Worker needs a single binding. */
export function evaluationClass(environments: Gym["environments"], serverFor: ServerFor): ObjectClass {
  return class Evaluation extends RpcObject<EvaluationApi> {
    readonly #gym = { environments, bindings: this.env };
    readonly #id = evaluationIdOf(this.ctx.id);
    readonly #lane = new LaneApi(this.#gym, this.ctx.storage, (id) => serverFor(this.#gym, id));

    protected readonly api = Object.assign(
      new EvaluationApi(this.#gym, this.#id, this.ctx.storage, serverFor(this.#gym, this.#id)),
      { wake: this.#lane.wake.bind(this.#lane), dismiss: this.#lane.dismiss.bind(this.#lane) },
    );

    override async alarm(): Promise<void> {
      if (!(await this.#lane.play())) await this.api.alarm();
    }
  };
}

import type { Gym } from "../bindings.ts";
import { type ObjectClass, RpcObject } from "../rpc.ts";
import { RunApi } from "./api.ts";
import { runIdOf } from "./ids.ts";
import type { Replayer } from "./regrading.ts";

export function runClass(environments: Gym["environments"], replay: Replayer): ObjectClass {
  return class Run extends RpcObject<RunApi> {
    protected readonly api = new RunApi(
      { environments, bindings: this.env },
      runIdOf(this.ctx.id),
      this.ctx.storage,
      replay,
    );

    override alarm(): Promise<void> {
      return this.api.ring();
    }
  };
}

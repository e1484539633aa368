import type { Gym } from "../bindings.ts";
import { type ObjectClass, ServingObject } from "../rpc.ts";
import { runIdOf } from "../stubs.ts";
import { RunLedger } from "./ledger.ts";

export function runClass(environments: Gym["environments"]): ObjectClass {
  return class Run extends ServingObject<RunLedger> {
    protected readonly api = new RunLedger(
      { environments, bindings: this.env },
      runIdOf(this.ctx.id),
      this.ctx.storage,
    );

    override alarm(): Promise<void> {
      return this.api.alarm();
    }
  };
}

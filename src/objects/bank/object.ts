import type { Gym } from "../bindings.ts";
import { type ObjectClass, RpcObject } from "../rpc.ts";
import { BankApi } from "./api.ts";

export function bankClass(environments: Gym["environments"]): ObjectClass {
  return class Bank extends RpcObject<BankApi> {
    protected readonly api = new BankApi(
      { environments, bindings: this.env },
      this.ctx.id.toString(),
      this.ctx.storage,
    );

    override alarm(): Promise<void> {
      return this.api.removeIfUnlisted();
    }
  };
}

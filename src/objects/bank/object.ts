import type { Gym } from "../bindings.ts";
import { type ObjectClass, ServingObject } from "../rpc.ts";
import { BankItems } from "./items.ts";

export function bankClass(environments: Gym["environments"]): ObjectClass {
  return class Bank extends ServingObject<BankItems> {
    protected readonly api = new BankItems(
      { environments, bindings: this.env },
      this.ctx.id.toString(),
      this.ctx.storage,
    );

    override alarm(): Promise<void> {
      return this.api.removeIfUnlisted();
    }
  };
}

import type { Bindings } from "../bindings.ts";
import { type Remote, remote } from "../rpc.ts";
import type { BankApi } from "./api.ts";

export function bankStub({ BANKS }: Bindings, object: string): Remote<BankApi> {
  return remote(BANKS, BANKS.idFromString(object));
}

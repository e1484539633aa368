import type { Bindings } from "../bindings.ts";
import { type Remote, remote } from "../rpc.ts";
import type { HostApi } from "./api.ts";

export function hostStub({ HOSTS }: Bindings, id: DurableObjectId): Remote<HostApi> {
  return remote(HOSTS, id);
}

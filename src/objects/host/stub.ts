import type { Bindings } from "../bindings.ts";
import { type Remote, remote } from "../rpc.ts";
import type { HostApi } from "./api.ts";
import { mayExist } from "./files.ts";
import { unknownEpisode } from "./ids.ts";

export function hostStub({ HOSTS }: Bindings, id: DurableObjectId): Remote<HostApi> {
  return remote(HOSTS, id);
}

/** For a host that should hold an episode already. A mistyped name then leaves nothing behind. */
export function existingHostStub(
  bindings: Bindings,
  id: DurableObjectId,
  unknown: () => Error = unknownEpisode,
): Remote<HostApi> {
  return remote(bindings.HOSTS, id, async () => {
    if (!(await mayExist(bindings, id))) throw unknown();
  });
}

import type { Bindings } from "../bindings.ts";
import { type Remote, remote } from "../rpc.ts";
import type { CatalogueApi } from "./api.ts";

export function catalogueStub({ CATALOGUE }: Bindings): Remote<CatalogueApi> {
  return remote(CATALOGUE, CATALOGUE.idFromName("catalogue"));
}

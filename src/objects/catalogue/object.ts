import { type ObjectClass, RpcObject } from "../rpc.ts";
import { CatalogueApi } from "./api.ts";

export function catalogueClass(): ObjectClass {
  return class Catalogue extends RpcObject<CatalogueApi> {
    protected readonly api = new CatalogueApi(this.ctx.storage);
  };
}

import { DurableObject } from "cloudflare:workers";
import type { Bindings } from "./bindings.ts";
import type { ObjectClass, RpcObject } from "./rpc.ts";

/** The runtime calls only the handlers that an object has asked for, by an alarm or a socket. */
type Loaded = Required<DurableObject<Bindings>> & RpcObject<object>;

/** Stands for the class that `load` gives, which an isolate loads when it makes the first such object. */
export function lazyClass(load: () => Promise<ObjectClass>): ObjectClass {
  let Class: ObjectClass | undefined;
  return class extends DurableObject<Bindings> {
    #object!: Loaded;

    constructor(ctx: DurableObjectState, bindings: Bindings) {
      super(ctx, bindings);
      if (Class) this.#make(Class);
      else void ctx.blockConcurrencyWhile(async () => this.#make(await load()));
    }

    #make(loaded: ObjectClass): void {
      Class = loaded;
      this.#object = new loaded(this.ctx, this.env) as Loaded;
    }

    serve(...call: Parameters<Loaded["serve"]>): ReturnType<Loaded["serve"]> {
      return this.#object.serve(...call);
    }

    override fetch(request: Request): Response | Promise<Response> {
      return this.#object.fetch(request);
    }

    override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void | Promise<void> {
      return this.#object.webSocketMessage(socket, message);
    }

    override webSocketClose(...closed: Parameters<Loaded["webSocketClose"]>): void | Promise<void> {
      return this.#object.webSocketClose(...closed);
    }

    override alarm(): void | Promise<void> {
      return this.#object.alarm();
    }
  };
}

import type { Bindings, Gym } from "../bindings.ts";
import { type ObjectClass, type Remote, RpcObject } from "../rpc.ts";
import { HostAlarm } from "./alarm.ts";
import { HostApi } from "./api.ts";
import { CohortCache } from "./cohort-cache.ts";
import { Outbox } from "./outbox.ts";
import { Waits } from "./waits.ts";

/** The host that the code runs in, which it calls with no RPC. */
export interface LocalHost {
  id: string;
  episodes: Remote<HostApi>;
}

/** A host holds sockets but does not know their protocol, which `createGym` supplies. */
export interface SocketHandler {
  accept(request: Request): Response;
  receive(socket: WebSocket, message: string | ArrayBuffer): Promise<void>;
  answerClose(socket: WebSocket, code: number): void;
}

export function episodeHostClass(
  environments: Gym["environments"],
  Sockets: new (gym: Gym, ctx: DurableObjectState, localHost: LocalHost) => SocketHandler,
): ObjectClass {
  return class EpisodeHost extends RpcObject<HostApi> {
    protected readonly api: HostApi;
    readonly #alarm: HostAlarm;
    readonly #sockets: SocketHandler;

    constructor(ctx: DurableObjectState, bindings: Bindings) {
      super(ctx, bindings);
      const gym = { environments, bindings };
      const id = ctx.id.toString();
      const cohorts = new CohortCache(ctx.storage);
      const outbox = new Outbox(gym, cohorts);
      const waits = new Waits(gym, cohorts);
      this.#alarm = new HostAlarm(gym, ctx.storage, cohorts, outbox, waits);
      this.api = new HostApi(gym, id, cohorts, outbox, this.#alarm, waits);
      this.#sockets = new Sockets(gym, ctx, { id, episodes: this.api });
      void ctx.blockConcurrencyWhile(() => this.#alarm.restore());
    }

    override fetch(request: Request): Response {
      return this.#sockets.accept(request);
    }

    override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
      return this.#sockets.receive(socket, message);
    }

    override webSocketClose(socket: WebSocket, code: number): void {
      this.#sockets.answerClose(socket, code);
    }

    override alarm(): Promise<void> {
      return this.#alarm.ring();
    }
  };
}

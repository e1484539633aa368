import { SocketSessions } from "../../protocols/socket.ts";
import type { Bindings, Gym } from "../bindings.ts";
import { type ObjectClass, ServingObject } from "../rpc.ts";
import { Cohorts } from "./cohorts.ts";
import { HostedEpisodes } from "./episodes.ts";
import { Upkeep } from "./upkeep.ts";

export function episodeHostClass(environments: Gym["environments"]): ObjectClass {
  return class EpisodeHost extends ServingObject<HostedEpisodes> {
    protected readonly api: HostedEpisodes;
    readonly #upkeep: Upkeep;
    readonly #sockets: SocketSessions;

    constructor(ctx: DurableObjectState, bindings: Bindings) {
      super(ctx, bindings);
      const gym = { environments, bindings };
      const id = ctx.id.toString();
      const cohorts = new Cohorts(ctx.storage);
      this.#upkeep = new Upkeep(gym, ctx.storage, cohorts);
      this.api = new HostedEpisodes(gym, id, cohorts, this.#upkeep);
      this.#sockets = new SocketSessions(gym, ctx, { id, episodes: this.api });
      void ctx.blockConcurrencyWhile(() => this.#upkeep.wake());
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
      return this.#upkeep.alarm();
    }
  };
}

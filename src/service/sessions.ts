import type { Caller, Gym } from "../objects/bindings.ts";
import type { LocalHost } from "../objects/host/object.ts";
import {
  addressOfSession,
  type Session,
  type SessionOwner,
  unknownSession,
} from "../objects/host/sessions.ts";
import { hostStub } from "../objects/host/stub.ts";
import { objectId } from "../objects/rpc.ts";
import { newHostId } from "./hosts.ts";

export function hostOfSession({ bindings }: Gym, id: string): DurableObjectId {
  const hostId = objectId(bindings.HOSTS, addressOfSession(id).host);
  if (!hostId) throw unknownSession();
  return hostId;
}

/** One caller's MCP sessions in one environment. */
export class Sessions {
  readonly #gym: Gym;
  readonly #sessionOwner: SessionOwner;
  readonly #localHost: LocalHost | undefined;

  constructor(gym: Gym, env: string, { owner }: Caller, localHost?: LocalHost) {
    this.#gym = gym;
    this.#sessionOwner = { env, owner };
    this.#localHost = localHost;
  }

  #host(id: string): LocalHost["episodes"] {
    if (addressOfSession(id).host === this.#localHost?.id) return this.#localHost.episodes;
    return hostStub(this.#gym.bindings, hostOfSession(this.#gym, id));
  }

  create(session: Session): Promise<string> {
    const host = this.#localHost?.episodes ?? hostStub(this.#gym.bindings, newHostId(this.#gym));
    return host.createSession(this.#sessionOwner, session);
  }

  /** The session, after `change` if there is one. */
  use(id: string, change?: Partial<Session>): Promise<Session> {
    return this.#host(id).useSession(id, this.#sessionOwner, change);
  }

  /** Its episodes stay, to be read or resumed. */
  close(id: string): Promise<void> {
    return this.#host(id).closeSession(id, this.#sessionOwner);
  }
}

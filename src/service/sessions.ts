import type { Caller, Gym } from "../objects/bindings.ts";
import { type Holder, placeOfSession, type Session, unknownSession } from "../objects/host/sessions.ts";
import { objectId } from "../objects/rpc.ts";
import { hostAt } from "../objects/stubs.ts";
import { type Home, newHostId } from "./episodes.ts";

export function hostOfSession({ bindings }: Gym, id: string): DurableObjectId {
  const hostId = objectId(bindings.HOSTS, placeOfSession(id).host);
  if (!hostId) throw unknownSession();
  return hostId;
}

/** One caller's MCP sessions in one environment. */
export class Sessions {
  readonly #gym: Gym;
  readonly #holder: Holder;
  readonly #home: Home | undefined;

  constructor(gym: Gym, env: string, { owner }: Caller, home?: Home) {
    this.#gym = gym;
    this.#holder = { env, owner };
    this.#home = home;
  }

  #host(id: string): Home["episodes"] {
    if (placeOfSession(id).host === this.#home?.id) return this.#home.episodes;
    return hostAt(this.#gym.bindings, hostOfSession(this.#gym, id));
  }

  create(session: Session): Promise<string> {
    const host = this.#home?.episodes ?? hostAt(this.#gym.bindings, newHostId(this.#gym));
    return host.createSession(this.#holder, session);
  }

  /** The session, after `change` if there is one. */
  use(id: string, change?: Partial<Session>): Promise<Session> {
    return this.#host(id).useSession(id, this.#holder, change);
  }

  /** Its episodes stay, to be read or resumed. */
  close(id: string): Promise<void> {
    return this.#host(id).closeSession(id, this.#holder);
  }
}

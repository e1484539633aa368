import { GymClientError } from "./errors.ts";
import { resuming, retrying } from "./retry.ts";
import { GymSession } from "./session.ts";
import { type OpenSocket, openStandardSocket } from "./socket-link.ts";
import {
  type Method,
  path,
  type Query,
  type Sending,
  Transport,
  type TransportOptions,
} from "./transport.ts";

export interface ClientOptions extends TransportOptions {
  openSocket?: OpenSocket;
}

/** What every route shares: the address, the key and the retries. */
export class BaseClient {
  readonly url: string;
  readonly #options: ClientOptions;
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#transport = new Transport(options);
    this.url = this.#transport.url;
  }

  /** Any route, such as an environment's own. It is retried like the rest, unless `once` is set. */
  request<T = unknown>(method: Method, route: string, sending?: Sending): Promise<T> {
    return this.#transport.json(method, route, sending);
  }

  protected getJson<T>(route: string, query?: Query): Promise<T> {
    return this.request("GET", route, { query });
  }

  protected postJson<T>(route: string, body: unknown = {}): Promise<T> {
    return this.request("POST", route, { body });
  }

  protected deleteRoute(route: string): Promise<void> {
    return retrying(async (tries) => {
      await this.request("DELETE", route, { once: true }).catch((error: unknown) => {
        // The try whose answer was lost may have done the work.
        if (!(tries > 0 && error instanceof GymClientError && error.code === "not_found")) throw error;
      });
    }, this.#options);
  }

  /** Streams JSON Lines. A broken stream is opened again, with the query that `queryForRest` then gives. */
  protected streamLines<T>(route: string, queryForRest: () => Query): AsyncGenerator<T> {
    return resuming(() => this.#transport.lines<T>(route, queryForRest()), this.#options);
  }

  /** For a request that is not safe to repeat: it is sent again only if the rate limit refused it. */
  protected putLines<T>(route: string, lines: string | Blob): Promise<T> {
    const send = (): Promise<T> => this.request("PUT", route, { lines, once: true });
    return retrying(send, this.#options, ({ status }) => status === 429);
  }

  /** A WebSocket to an environment, opened at its first call. */
  session<Observation = unknown>(env: string): GymSession<Observation> {
    return new GymSession({
      openSocket: openStandardSocket,
      ...this.#options,
      url: this.url.replace("http", "ws") + path`/envs/${env}/ws`,
      headers: this.#transport.headers,
      explain: async () => {
        await this.request("GET", "/whoami", { once: true });
        await this.request("GET", path`/envs/${env}`, { once: true });
      },
    });
  }
}

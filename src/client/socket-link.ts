import type { Failure } from "../core/wire.ts";
import { GymClientError, unreachable } from "./errors.ts";
import { DEFAULT_TIMEOUT_MS } from "./transport.ts";

/** What browsers' WebSocket and the `ws` package have in common. */
export interface SocketLike {
  send(text: string): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
}

export type OpenSocket = (url: string, headers: Record<string, string>) => SocketLike;

export interface LinkOptions {
  url: string;
  headers: Record<string, string>;
  openSocket: OpenSocket;
  timeoutMs?: number;
  /** Throws the server's refusal, if it has one. A failed handshake does not tell it. */
  explain(): Promise<unknown>;
}

interface RequestFrame {
  type: string;
  data?: unknown;
  request_id?: string;
}

interface ErrorData {
  message: string;
  reason: string;
  status: number;
  errors?: Failure["detail"];
}

export const openStandardSocket: OpenSocket = (url, headers) => {
  if (headers.authorization)
    throw new TypeError("A browser's WebSocket cannot send a key; use the HTTP methods");
  return new WebSocket(url);
};

/** One socket, until it breaks. It carries one frame at a time, and is dropped if a reply is not that frame's. */
export class SocketLink {
  readonly #options: LinkOptions;
  readonly #socket: SocketLike;
  #isOpen = false;
  #broken: GymClientError | undefined;
  #waiting: { text: string; resolve(reply: string): void; reject(error: Error): void } | undefined;

  constructor(options: LinkOptions) {
    this.#options = options;
    const socket = options.openSocket(options.url, options.headers);
    this.#socket = socket;
    socket.addEventListener("open", () => {
      this.#isOpen = true;
      if (this.#waiting) socket.send(this.#waiting.text);
    });
    socket.addEventListener("message", ({ data }) => this.#waiting?.resolve(String(data)));
    socket.addEventListener("close", () => this.close("the socket closed"));
    socket.addEventListener("error", () => this.close("the socket failed"));
  }

  get isBroken(): boolean {
    return this.#broken !== undefined;
  }

  close(why: string): GymClientError {
    if (this.#broken) return this.#broken;
    this.#broken = unreachable(this.#options.url, why);
    this.#waiting?.reject(this.#broken);
    this.#socket.close();
    return this.#broken;
  }

  async #exchange(text: string): Promise<string> {
    if (this.#broken) throw this.#broken;
    const { timeoutMs = DEFAULT_TIMEOUT_MS, explain } = this.#options;
    const timer = setTimeout(() => this.close(`it took over ${timeoutMs} ms`), timeoutMs);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting = { text, resolve, reject };
        if (this.#isOpen) this.#socket.send(text);
      });
    } catch (error) {
      if (!this.#isOpen) await explain();
      throw error;
    } finally {
      clearTimeout(timer);
      this.#waiting = undefined;
    }
  }

  async ask<T>(frame: RequestFrame): Promise<T> {
    const reply: RequestFrame = JSON.parse(await this.#exchange(JSON.stringify(frame)));
    // The server cannot echo the id of a frame that it refused to read.
    const isUnread = reply.type === "error" && reply.request_id === undefined;
    if (!isUnread && reply.request_id !== frame.request_id) throw this.close("it answered another request");
    if (reply.type !== "error") return reply.data as T;
    const { status, reason, errors, message } = reply.data as ErrorData;
    throw new GymClientError(status, { code: reason, detail: errors ?? message });
  }
}

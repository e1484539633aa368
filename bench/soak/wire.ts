import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

const MAX_ATTEMPTS = 400;
const RETRY_MS = 50;

/** A definite no. A sound server gives the soak's clients none. */
export class Refusal extends Error {}

/** Tries until there is an answer: the server may be down, or the reply lost. */
export async function persistently<T>(attempt: () => Promise<T>): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal || attempts === MAX_ATTEMPTS) throw error;
      await sleep(RETRY_MS);
    }
  }
}

function failure(status: number, text: string): Error {
  return status === 503 ? new Error(text) : new Refusal(text);
}

export function call<T>(url: string, body?: unknown): Promise<T> {
  return persistently(async () => {
    const reply = await fetch(url, body === undefined ? {} : { method: "POST", body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw failure(reply.status, text);
    return JSON.parse(text);
  });
}

interface Frame {
  type: string;
  data?: unknown;
  request_id?: string;
}

/** A socket that takes each frame as the reply to its oldest question, as stock clients do. */
export class Socket {
  readonly #socket: WebSocket;
  readonly #waiting: { frame: Frame; resolve(data: unknown): void; reject(error: Error): void }[] = [];

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on("error", () => {});
    socket.on("close", () => {
      for (const { reject } of this.#waiting.splice(0)) reject(new Error("The socket was cut"));
    });
    socket.on("message", (text) => {
      const { type, data, request_id } = JSON.parse(String(text));
      const asked = this.#waiting.shift();
      if (request_id !== asked?.frame.request_id)
        asked?.reject(new Refusal("The reply is to another request"));
      else if (type === "error") asked?.reject(failure(data.status, data.message));
      else asked?.resolve(data);
    });
  }

  static async open(url: string): Promise<Socket> {
    const socket = new WebSocket(url.replace("http", "ws"));
    await once(socket, "open");
    return new Socket(socket);
  }

  ask<T>(frame: Frame): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) throw new Error("The socket is closed");
      this.#waiting.push({ frame, resolve, reject });
      this.#socket.send(JSON.stringify(frame));
    });
  }

  cut(): void {
    this.#socket.terminate();
  }
}

/** How many characters of replies a socket may be sent before its client must show that it reads them. */
export const WINDOW_CHARS = 16 * 2 ** 20;
/** A client that sends nothing for this long, while it is owed a reply, is waiting for it. */
const QUIET_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/**
 * Bounds the unread replies in memory. workerd queues whatever is sent, and does not report how much is still queued.
 * So when the window is full, replies pause. A client that reads its replies then stops sending, and gets a new
 * window. Frames that it had already sent cannot cause another pause: they are refused if they fill that window too.
 */
export class ReplyWindow {
  #sentChars = 0;
  #arrived = 0;
  /** The frames up to this one were waiting at the end of the last pause. */
  #lastPaused = 0;

  get isFull(): boolean {
    return this.#sentChars >= WINDOW_CHARS;
  }

  /** Returns the frame's number. */
  noteFrame(): number {
    return ++this.#arrived;
  }

  noteReply(reply: string): void {
    this.#sentChars += reply.length;
  }

  /** Pauses until the client is quiet, and returns whether the window has room again. */
  async reopen(frame: number): Promise<boolean> {
    if (frame <= this.#lastPaused) return false;
    for (let paused = 0; paused < LONGEST_PAUSE_MS && this.isFull; paused += QUIET_MS) {
      const before = this.#arrived;
      await scheduler.wait(QUIET_MS);
      if (this.#arrived === before) this.#sentChars = 0;
    }
    this.#lastPaused = this.#arrived;
    return !this.isFull;
  }
}

/** Characters of replies that a socket is sent between two signs that its client reads them. */
export const WINDOW_CHARS = 16 * 2 ** 20;
/** A client that sends nothing for this long, while it is owed a reply, is waiting for it. */
const QUIET_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/**
 * Bounds the replies that lie unread in memory. workerd queues whatever is sent, and tells nobody how much of
 * it has left. So whenever the window is full, replies pause: a client that reads them stops sending, and
 * gets a new window. Frames that it had sent by then must fit into that one.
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

  /** With a full window: whether this frame may be answered after all. */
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

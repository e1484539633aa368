const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** A log file gets a whole line now and then instead of a bar. */
const LOG_GAP_MS = 10_000;
const CLEAR_LINE = "\r\u001b[K";

function clock(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A progress bar on standard error. */
export class Progress {
  readonly #label: string;
  readonly #total: number;
  readonly #startedAt = Date.now();
  readonly #timer: NodeJS.Timeout;
  readonly #doneBefore: number;
  #done: number;
  #remark = "";

  constructor(label: string, total: number, doneBefore = 0) {
    this.#doneBefore = doneBefore;
    this.#done = doneBefore;
    this.#label = label;
    this.#total = total;
    this.#timer = setInterval(() => this.#draw(), process.stderr.isTTY ? REDRAW_MS : LOG_GAP_MS);
  }

  advance(remark = ""): void {
    this.show(this.#done + 1, remark);
  }

  show(done: number, remark: string): void {
    this.#done = done;
    this.#remark = remark;
  }

  #draw(): void {
    const share = this.#done / this.#total;
    const msEach = (Date.now() - this.#startedAt) / (this.#done - this.#doneBefore);
    const left = Number.isFinite(msEach) ? `${clock(msEach * (this.#total - this.#done))} left` : "";
    const figures = [`${this.#done}/${this.#total}`, this.#remark, left].filter(Boolean).join("  ");
    const bar = "█".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const { isTTY, columns } = process.stderr;
    const line = `${this.#label} ${bar} ${figures}`.slice(0, columns ? columns - 1 : undefined);
    process.stderr.write(isTTY ? CLEAR_LINE + line : `${this.#label} ${figures}\n`);
  }

  end(): void {
    clearInterval(this.#timer);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

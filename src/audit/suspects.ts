import type { Run } from "./lab.ts";
import type { FindingKind } from "./report.ts";

const MAX_VARIETIES = 3;

/** A finding before it is shrunk. */
export interface Suspect {
  kind: FindingKind;
  /** Of each kind and variety, only the suspect with the highest rank is kept. */
  rank: number;
  variety?: string;
  summary: string;
  runs: Run[];
  baseline?: Run[];
  /** The weights of `runs` and of `baseline`; equal by default. */
  weights?: { runs?: number[]; baseline?: number[] };
  /** Whether a shorter run still shows the fault. Without it, the runs are reported as they are. */
  holds?(run: Run): boolean;
  /** The error that the only run ends in. */
  failure?: string;
}

export class Suspects {
  readonly #best = new Map<string, Suspect>();

  add(suspect: Suspect): void {
    const key = `${suspect.kind} ${suspect.variety ?? ""}`;
    if (suspect.rank > (this.#best.get(key)?.rank ?? -Infinity)) this.#best.set(key, suspect);
  }

  has(kind: FindingKind): boolean {
    return [...this.#best.values()].some((suspect) => suspect.kind === kind);
  }

  /** The few highest of each kind: more would be the same hole again. */
  all(): Suspect[] {
    const ranked = [...this.#best.values()].sort((a, b) => b.rank - a.rank);
    return ranked.filter(
      ({ kind }, place) =>
        ranked.slice(0, place).filter((other) => other.kind === kind).length < MAX_VARIETIES,
    );
  }
}

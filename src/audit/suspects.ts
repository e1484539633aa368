import type { Run } from "./lab.ts";
import type { FindingKind } from "./report.ts";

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

  all(): Suspect[] {
    return [...this.#best.values()];
  }
}

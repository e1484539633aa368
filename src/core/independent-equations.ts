/** Linear equations modulo 2. As many independent ones as there are unknowns have exactly one solution. */
export class IndependentEquations {
  /** A row has a bit for each unknown, and is reduced by the rows before it. Its pivot is its lowest bit. */
  readonly #basis: { row: bigint; pivot: bigint }[] = [];

  /** Adds an equation over the unknowns with these indexes. False if it follows from the earlier ones. */
  add(unknowns: readonly number[]): boolean {
    let row = unknowns.reduce((bits, index) => bits | (1n << BigInt(index)), 0n);
    for (const earlier of this.#basis) if (row & earlier.pivot) row ^= earlier.row;
    if (row === 0n) return false;
    this.#basis.push({ row, pivot: row & -row });
    return true;
  }
}

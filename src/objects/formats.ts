import { GymError } from "../core/errors.ts";

/** Rewrites stored data from one format to the next. */
export type Migration<Stored> = (stored: Stored) => void;

/**
 * The formats of one kind of object. The first migration leads from format 1 to 2, and so on. Add to the
 * end of the list, and never change a migration that has been released.
 */
export class Formats<Stored> {
  readonly current: number;
  readonly #what: string;
  readonly #migrations: readonly Migration<Stored>[];

  constructor(what: string, migrations: readonly Migration<Stored>[]) {
    this.current = migrations.length + 1;
    this.#what = what;
    this.#migrations = migrations;
  }

  /** Brings `stored` from `format` to the current one, and returns whether that took a migration. */
  upgrade(stored: Stored, format: number): boolean {
    if (format > this.current) {
      throw new GymError(
        "conflict",
        `This ${this.#what} was stored in format ${format} by a newer release; upgrade`,
      );
    }
    for (const migrate of this.#migrations.slice(format - 1)) migrate(stored);
    return format < this.current;
  }
}

/** Upgrades a database that keeps its format in the table `about`. All migrations commit, or none. */
export function upgradeDatabase(storage: DurableObjectStorage, formats: Formats<SqlStorage>): void {
  const { sql } = storage;
  storage.transactionSync(() => {
    const { format } = sql.exec<{ format: number }>("SELECT format FROM about").one();
    if (formats.upgrade(sql, format)) sql.exec("UPDATE about SET format = ?", formats.current);
  });
}

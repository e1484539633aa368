export type Area = "library" | "backend" | "async" | "pipeline" | "api" | "node";

/**
 * A correct program with places where a fault can be switched in.
 *
 * - `«kind¦correct¦faulty»` is such a site, at most one a line. Its kind is a key of `FAULT_KINDS`, and
 *   every kind that a module uses has two sites or more, so that one can stay correct.
 * - A line that holds only `~` starts a block that may change places with the other blocks of its file.
 */
export interface Module {
  name: string;
  area: Area;
  split: "train" | "validation" | "test";
  files: Record<string, string>;
}

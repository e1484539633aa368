/** For each difficulty, a subject and its answer. Other right answers follow it, each after a "|". */
export type FactTable = Record<"easy" | "medium" | "hard", Record<string, string>>;

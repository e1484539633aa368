import { splitForRows } from "../sql.ts";

/** A trajectory's rows have consecutive keys, starting at its episode's number times this. */
const ROWS_PER_EPISODE = 256;

function keyRange(number: number): [number, number] {
  return [number * ROWS_PER_EPISODE, (number + 1) * ROWS_PER_EPISODE - 1];
}

export function writeTrajectory(sql: SqlStorage, number: number, trajectory: string): void {
  const parts = splitForRows(trajectory);
  if (parts.length > ROWS_PER_EPISODE)
    throw new Error(`The trajectory of episode ${number} is too long to store`);
  for (const [part, text] of parts.entries())
    sql.exec("INSERT INTO trajectories VALUES (?, ?)", number * ROWS_PER_EPISODE + part, text);
}

/** JSON, or "" for an episode that was never stored. */
export function readTrajectory(sql: SqlStorage, number: number): string {
  const query = "SELECT text FROM trajectories WHERE key BETWEEN ? AND ? ORDER BY key";
  return [...sql.exec<{ text: string }>(query, ...keyRange(number))].map(({ text }) => text).join("");
}

export function removeTrajectory(sql: SqlStorage, number: number): void {
  sql.exec("DELETE FROM trajectories WHERE key BETWEEN ? AND ?", ...keyRange(number));
}

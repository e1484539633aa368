import type { ArchivedEpisode } from "../client/index.ts";
import { conversationOf } from "./conversation.ts";

/** Arrow takes a column's type from the first rows, and would refuse 0.5 after a run of 1s. */
function float(value: number): string {
  const text = String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** Arrow refuses half of a surrogate pair too. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/**
 * One row for a chat trainer, ending with the last reply; undefined for an episode with no reply or no
 * score. Every row has the same columns, of the same types, and no null.
 */
export function chatLine(episode: ArchivedEpisode, actionFields: string[]): string | undefined {
  const { initial, steps, score, return: total } = episode;
  if (!initial || !steps?.length || score === null || total === null) return undefined;
  const row = {
    messages: conversationOf({ initial, steps }, actionFields).slice(0, -1),
    env: episode.env,
    episode_id: episode.episode_id,
    task_id: episode.task_id,
    item_id: episode.item_id,
    passed: episode.passed,
  };
  return `${JSON.stringify(row, wellFormed).slice(0, -1)},"score":${float(score)},"return":${float(total)}}`;
}

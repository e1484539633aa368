import { readMove } from "../core/action.ts";
import { canonicalJson, type JsonObject } from "../core/json.ts";
import { type LocalEpisode, ORACLE } from "../core/play.ts";
import { callFor } from "../core/tools/calls.ts";

function rewardsOf(episode: LocalEpisode): unknown {
  return { rewards: episode.frames.map(({ reward }) => reward), score: episode.verdict().score };
}

/** What the oracle's play earns as objects, and in each other way of sending it. */
export function rewardsByWay(episode: LocalEpisode): { asObjects: unknown; others: Record<string, unknown> } {
  const { env, plan } = episode;
  const meaningOf = (action: unknown): unknown => {
    const { reading } = readMove(env, action, plan.task_id, "score");
    return reading.readable ? reading.action : undefined;
  };
  const played = episode.fork().play(ORACLE);
  const actions = played.actions as JsonObject[];
  const texts = actions.map((action) =>
    typeof action.text === "string" && Object.keys(action).length === 1
      ? action.text
      : JSON.stringify(action),
  );
  const calls = actions.map((action, index) => {
    const call = callFor(env, action) ?? callFor(env, meaningOf(action));
    if (!call) throw new Error(`No tool takes the oracle's action ${JSON.stringify(action)}`);
    return { id: `call_${index}`, type: "function", function: call };
  });
  const message = (fields: JsonObject): JsonObject => ({
    message: { role: "assistant", reasoning_content: "Thinking is free. ".repeat(50), ...fields },
  });
  const ways: Record<string, unknown[]> = {
    "tool calls": calls.map((call) => message({ tool_calls: [call] })),
    "tool calls in one message": [message({ tool_calls: calls })],
  };
  // An environment's own parser need not read JSON, and under `reference` it may be another.
  const readsJson = (text: string, index: number): boolean =>
    canonicalJson(meaningOf({ text })) === canonicalJson(meaningOf(actions[index]));
  if (!env.parse || (plan.rules === "strict" && texts.every(readsJson))) {
    ways.text = texts.map((text) => ({ text }));
    ways["messages with no call"] = texts.map((content) => message({ content }));
  }
  const others = Object.entries(ways).map(([way, sent]) => {
    const again = episode.fork();
    for (const action of sent) if (!again.frame.done) again.step(action);
    return [way, rewardsOf(again)];
  });
  return { asObjects: rewardsOf(played), others: Object.fromEntries(others) };
}

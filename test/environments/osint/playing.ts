import { mean } from "../../../src/core/numbers.ts";
import { startEpisode } from "../../../src/core/play.ts";
import { osint } from "../../../src/environments/osint/index.ts";
import vectors from "../../fixtures/osint.json" with { type: "json" };

export const inline = { graph: vectors.graph, ...vectors.task };
export const SEEDS = [...Array(200).keys()];

export const call = (tool_name, args = {}) => ({ type: "CALL_TOOL", tool_name, args });
export const add = (edge) => ({ type: "ADD_EDGE", edge });
export const answer = (answer) => ({ type: "ANSWER", answer });
export const overSeeds = (measure) => mean(SEEDS.map(measure));
export const casesOf = (kind) => vectors.cases.filter((vector) => vector.kind === kind);

/** `actions` is a list, or a function of the item that gives one. */
export function play(reset, actions = []) {
  const episode = startEpisode(osint, reset);
  for (const action of Array.isArray(actions) ? actions : actions(episode.plan.item)) episode.step(action);
  return episode;
}

/** Rounds every number to the vectors' tolerance. */
export const rounded = (value) =>
  JSON.parse(JSON.stringify(value), (_key, child) =>
    typeof child === "number" ? Number(child.toFixed(9)) + 0 : child,
  );

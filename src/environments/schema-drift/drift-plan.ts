import { ENDPOINT_WORDS, FIELD_NAMES, NEW_PARAMS, WRAPPERS } from "../../../data/schema-drift/names.ts";
import type { Split } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import { partOf } from "./cast.ts";
import { ENDPOINTS, type Tool } from "./endpoints.ts";
import type { Need } from "./jobs.ts";
import { DRIFT_KINDS, type Drift, type DriftKind } from "./schema.ts";

/** The kinds that make an unchanged call fail. */
const BREAKING: DriftKind[] = ["field_rename", "endpoint_deprecation", "new_required_param", "tool_removal"];
const TOOL_WIDE: DriftKind[] = ["rate_limit_tightening", "error_code_remap"];
const MISLEADING_STATUSES = [403, 405, 409, 412, 418, 422, 423, 500, 502, 503];
const LATEST_FIRING_STEP = 6;
const SPARE_CALLS = 1;

interface Draw {
  random: Random;
  split: Split;
  /** The calls that the task needs on the drifting tool. */
  needs: Need[];
}

function breaks({ kind }: Pick<Drift, "kind">): boolean {
  return BREAKING.includes(kind);
}

/** A cancelled status does a deletion's work, so any drift of delete_event but its removal could be sidestepped. */
function targetsOf(kind: DriftKind, needs: Need[]): Need[] {
  if (TOOL_WIDE.includes(kind)) return needs;
  return needs.filter(({ endpoint }) => (endpoint === "delete_event") === (kind === "tool_removal"));
}

function spell({ random }: Draw, name: string): string {
  if (random.chance(0.3)) return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return random.chance(0.25) ? `${name}_v${random.int(2, 5)}` : name;
}

function newName(draw: Draw, names: readonly string[]): string {
  return spell(draw, draw.random.pick(partOf(names, draw.split)));
}

function effectOf(kind: DriftKind, { endpoint, params }: Need, draw: Draw): Partial<Drift> {
  const { random, split } = draw;
  switch (kind) {
    case "field_rename": {
      const field = random.pick(params);
      return { renames: { [field]: newName(draw, FIELD_NAMES[field] ?? []) } };
    }
    case "endpoint_deprecation": {
      const [action = "", subject = ""] = endpoint.split("_");
      const verb = random.pick(partOf(ENDPOINT_WORDS[action] ?? [], split));
      const noun = subject.replace(/s?$/, "s");
      const version = random.int(2, 5);
      return {
        replacement: random.pick([`${noun}.${verb}`, `${verb}_${subject}`, `v${version}/${noun}/${verb}`]),
      };
    }
    case "new_required_param":
      return { param: newName(draw, NEW_PARAMS) };
    case "response_restructure":
      return { wrapper: random.sample(partOf(WRAPPERS, split), random.int(1, 2)) };
    case "error_code_remap": {
      const [bad, missing, gone] = random.sample(MISLEADING_STATUSES, 3) as [number, number, number];
      return { codes: { 400: bad, 404: missing, 410: gone } };
    }
    default:
      return {};
  }
}

/**
 * A drift fires by the last call that the task cannot do without, so it cannot be outrun, and waiting for it
 * gains nothing. Only writes are counted on: one look-up can serve several jobs.
 */
function timingOf(kind: DriftKind, { endpoint }: Need, { random, needs }: Draw): Partial<Drift> {
  const { writes, substitute } = ENDPOINTS[endpoint];
  const counted = writes && !TOOL_WIDE.includes(kind) && !needs.some((need) => need.endpoint === substitute);
  const after_calls = counted
    ? random.int(0, needs.filter((need) => need.endpoint === endpoint).length - 1)
    : 0;
  return after_calls > 0
    ? { after_calls }
    : { after_calls, fires_at_step: random.int(1, LATEST_FIRING_STEP) };
}

/** Several drifts of one tool interact: the first breaks a call, and the next falls on the same endpoint if it can. */
function toolDrifts(tool: Tool, count: number, draw: Draw): Drift[] {
  const { random, needs } = draw;
  const drifts: Drift[] = [];
  const isOpen = (kind: DriftKind): boolean => {
    if (drifts.some((drift) => drift.kind === kind) || targetsOf(kind, needs).length === 0) return false;
    // The calls that the books need are not among `needs`, so no limit could be made to fit them.
    if (tool === "docs" && kind === "rate_limit_tightening") return false;
    // Remapped error codes show only where something fails.
    return drifts.length > 0 || (count > 1 ? breaks({ kind }) : kind !== "error_code_remap");
  };
  while (drifts.length < count) {
    const kind = random.pick(DRIFT_KINDS.filter(isOpen));
    const targets = targetsOf(kind, needs);
    const need = targets.find(({ endpoint }) => endpoint === drifts[0]?.endpoint) ?? random.pick(targets);
    const endpoint = TOOL_WIDE.includes(kind) ? null : need.endpoint;
    drifts.push({ tool, kind, endpoint, ...timingOf(kind, need, draw), ...effectOf(kind, need, draw) });
  }
  // Enough for the task and one failure for each breaking drift, but not for trial and error.
  const calls_allowed = needs.length + drifts.filter(breaks).length + SPARE_CALLS;
  return drifts.map((drift) =>
    drift.kind === "rate_limit_tightening" ? { ...drift, calls_allowed } : drift,
  );
}

export function toolsFor(needs: Need[]): Tool[] {
  return [...new Set(needs.map(({ endpoint }) => ENDPOINTS[endpoint].tool))];
}

/** One or two drifts fall on different tools; three or more come in pairs. */
export function drawDriftPlan(count: number, draw: Draw): Drift[] {
  const perTool = count > 2 ? 2 : 1;
  return draw.random.shuffle(toolsFor(draw.needs)).flatMap((tool, at) =>
    toolDrifts(tool, Math.min(perTool, count - at * perTool), {
      ...draw,
      needs: draw.needs.filter(({ endpoint }) => ENDPOINTS[endpoint].tool === tool),
    }),
  );
}

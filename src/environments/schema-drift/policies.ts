import type { Policy, View } from "../../core/environment.ts";
import { canonicalJson } from "../../core/json.ts";
import { followInstructions } from "./instructions.ts";
import { Action, type Call, callOf, DRIFT_KINDS, type Observation } from "./schema.ts";
import { adaptCall, driftsBetween } from "./schema-diff.ts";

type OwnView = View<Action, Observation>;

const NAIVE_CALLS = 2;
const RANDOM_VALUES = [
  "inbox",
  "Update",
  "someone@office.example",
  ["someone@office.example"],
  "2027-06-01T10:00",
  1,
];

function complete(summary: string): Action {
  return { type: "complete_task", complete: { summary } };
}

function toolsIn({ tool_schemas }: Observation): Call["tool"][] {
  return Object.keys(tool_schemas) as Call["tool"][];
}

/** Calls the first endpoint twice with no parameters, and stops. */
function naive({ first, steps }: OwnView): Action {
  const [tool = "mail"] = toolsIn(first);
  const [endpoint = ""] = Object.keys(first.tool_schemas[tool] ?? {});
  return steps.length < NAIVE_CALLS
    ? { type: "call_tool", tool_call: { tool, endpoint, params: {} } }
    : complete("Done.");
}

function random({ observation, random }: OwnView): Action {
  const tool = random.pick(toolsIn(observation));
  const [schema] = random.sample(Object.values(observation.tool_schemas[tool] ?? {}), 1);
  const params = Object.fromEntries(
    (schema?.required ?? []).map((name) => [name, random.pick(RANDOM_VALUES)]),
  );
  const call = { tool, endpoint: schema?.name ?? "", params };
  const type = random.pick(Action.shape.type.options);
  return {
    call_tool: { type, tool_call: call },
    retry_with_variant: { type, retry: call },
    inspect_schema: { type, inspect: { tool } },
    report_drift: { type, report: { tool, drift_kind: random.pick(DRIFT_KINDS) } },
    complete_task: complete("Done."),
  }[type];
}

/** After a failure, or a response with keys that the known schema lacks, the schema is out of date. */
function inspection({ observation, steps }: OwnView): Action | undefined {
  const call = callOf(steps.at(-1)?.action ?? null);
  const response = observation.last_response;
  if (!call || !response) return undefined;
  const shape = observation.tool_schemas[call.tool]?.[call.endpoint]?.response_shape ?? {};
  const expected = response.ok && Object.keys(response.body ?? {}).every((key) => Object.hasOwn(shape, key));
  return expected ? undefined : { type: "inspect_schema", inspect: { tool: call.tool } };
}

function report({ first, observation, steps }: OwnView): Action | undefined {
  for (const tool of toolsIn(first)) {
    const drift_kind = driftsBetween(
      first.tool_schemas[tool] ?? {},
      observation.tool_schemas[tool] ?? {},
    ).find(
      (kind) =>
        !steps.some(({ action }) => action?.report?.tool === tool && action.report.drift_kind === kind),
    );
    if (drift_kind) return { type: "report_drift", report: { tool, drift_kind } };
  }
  return undefined;
}

/** Compares values alone, because the names may have drifted between the two calls. */
function carries(made: Call, wanted: Call): boolean {
  const values = Object.values(made.params ?? {}).map(canonicalJson);
  return (
    made.tool === wanted.tool &&
    Object.values(wanted.params ?? {}).every((value) => values.includes(canonicalJson(value)))
  );
}

/** Replays the instructions against the calls that have succeeded, and makes the first that has not. */
function nextCall({ first, observation, steps }: OwnView): Action {
  const past = steps.flatMap(({ action, observation: { last_response: response } }) => {
    const call = callOf(action);
    return call && response ? [{ call, response }] : [];
  });
  const script = followInstructions(first.task_description);
  let next = script.next();
  while (!next.done) {
    const wanted = next.value;
    const tries = past.filter(({ call }) => carries(call, wanted));
    const body = tries.find(({ response }) => response.ok)?.response.body;
    const { tool } = wanted;
    const call = adaptCall(wanted, first.tool_schemas[tool] ?? {}, observation.tool_schemas[tool] ?? {});
    if (!body && !tries.some((tried) => canonicalJson(tried.call) === canonicalJson(call))) {
      return tries.length > 0
        ? { type: "retry_with_variant", retry: call }
        : { type: "call_tool", tool_call: call };
    }
    next = script.next(body ?? {});
  }
  return complete(next.value ?? "");
}

function heuristic(view: OwnView): Action {
  return inspection(view) ?? report(view) ?? nextCall(view);
}

export const policies: Record<string, Policy<Action, Observation>> = { random, naive, heuristic };

import type { Grade, Setting, Transition, Turn } from "../../core/environment.ts";
import { type Edge, edgeF1, keyOf, nodesOf, toEdge } from "./graph.ts";
import { type Recollection, recollect } from "./memory.ts";
import { type Payment, scaledParts } from "./payment.ts";
import { scoreOf } from "./rules.ts";
import type { Action, Args, Item, Observation, Options, ToolName, ToolOutput } from "./schema.ts";
import { type Setup, setupOf } from "./setup.ts";
import { type Finding, ownArgs, resultsWanted } from "./tools.ts";

const SHOWN_OUTPUTS = 5;
const SHOWN_ACTIONS = 10;
const EXCERPT_CHARS = 400;

type Entry = Observation["action_history"][number] & { recalled?: Recollection[] };

/** Only what was done. A tool's output follows from its call, so it is worked out again when shown. */
export interface State {
  log: Entry[];
}

export interface Facts {
  right: boolean;
  answered: boolean;
  edge_f1: number;
  tool_calls: number;
}

type Episode = Setting<Item, Options>;
type Step = Transition<State, Observation>;
type Call = Entry & { action: { tool_name: ToolName; args: Args } };

function callsIn(log: Entry[]): Call[] {
  return log.filter((entry): entry is Call => entry.action?.type === "CALL_TOOL");
}

export function additionsIn({ log }: State): { step: number; edge: Edge }[] {
  return log.flatMap(({ step, action, status }) =>
    action?.type === "ADD_EDGE" && status === "ok" ? [{ step, edge: toEdge(action.edge) }] : [],
  );
}

export function edgesIn(state: State): Edge[] {
  return additionsIn(state).map(({ edge }) => edge);
}

function findingOf(setup: Setup, log: Entry[], { action, error, recalled = [] }: Call): Finding {
  if (error) return { output: { error }, links: [] };
  if (action.tool_name !== "search_memory") return setup.consult(action.tool_name, action.args);
  const results = recalled.map(({ step, score }) => ({
    step,
    score,
    text: recordOf(setup, log, log[step - 1] as Call).slice(0, EXCERPT_CHARS),
  }));
  return { output: { results, count: results.length }, links: [] };
}

function recordOf(setup: Setup, log: Entry[], call: Call): string {
  const { tool_name, args } = call.action;
  return JSON.stringify({ tool: tool_name, args, output: findingOf(setup, log, call).output });
}

function observeAt(setup: Setup, state: State, ended: boolean): Observation {
  const { log } = state;
  const { task_id, task_type, truth, rules } = setup;
  const shared = rules.sharedContext(setup);
  const edges = edgesIn(state);
  const outputOf = (call: Call): ToolOutput => {
    const { output, links } = findingOf(setup, log, call);
    return {
      step: call.step,
      tool: call.action.tool_name,
      args: call.action.args,
      output,
      links: [...links],
    };
  };
  return {
    task: {
      task_id,
      task_type,
      question: truth.question,
      ...(setup.leads && { leads: setup.leads }),
      difficulty: truth.difficulty,
      grader: rules.grader,
      shared_context_size: { nodes: shared.nodes.length, edges: shared.edges.length },
    },
    tool_outputs: callsIn(log).slice(-SHOWN_OUTPUTS).map(outputOf),
    graph_snapshot: { nodes: nodesOf(edges), edges },
    action_history: log.slice(-SHOWN_ACTIONS).map(({ recalled: _recalled, ...entry }) => entry),
    steps_left: ended ? 0 : setup.options.max_steps - log.length,
  };
}

export function start(episode: Episode): { state: State; observation: Observation } {
  const state = { log: [] };
  return { state, observation: observeAt(setupOf(episode), state, false) };
}

function finish(setup: Setup, state: State, payment: Payment, truncated: boolean): Step {
  const solution = { answer: setup.truth.answer, supporting_edges: setup.truth.support };
  const observation = observeAt(setup, state, true);
  return {
    state,
    observation,
    ...payment,
    info: scaledParts(payment),
    done: true,
    truncated,
    revealed: { solution },
  };
}

function goOn(setup: Setup, log: Entry[], payment: Payment): Step {
  const state = { log };
  if (log.length < setup.options.max_steps) {
    const observation = observeAt(setup, state, false);
    return { state, observation, ...payment, info: scaledParts(payment), done: false };
  }
  const ending = setup.rules.timeout(setup, edgesIn(state), 0);
  const breakdown = { ...payment.breakdown, ...ending.breakdown };
  return finish(setup, state, { reward: payment.reward + ending.reward, breakdown }, true);
}

/** Memory holds what the other tools returned: were its own results in it, they would nest without end. */
function searchMemory(setup: Setup, log: Entry[], args: Args): Recollection[] {
  const records = callsIn(log)
    .filter(({ action, status }) => status === "ok" && action.tool_name !== "search_memory")
    .map((call) => ({ step: call.step, text: recordOf(setup, log, call) }));
  return recollect(args.query ?? "", records, resultsWanted(args));
}

function callTool(setup: Setup, { log }: State, tool_name: ToolName, given: Args): Step {
  const args = ownArgs(tool_name, given);
  const spelled = JSON.stringify(args);
  const repeated = callsIn(log).some(
    ({ action }) => action.tool_name === tool_name && JSON.stringify(action.args) === spelled,
  );
  const error = setup.callError(tool_name, args);
  const call: Call = {
    step: log.length + 1,
    action: { type: "CALL_TOOL", tool_name, args },
    status: repeated ? "repeated" : "ok",
    ...(error && { status: "failed", error }),
    ...(tool_name === "search_memory" && { recalled: searchMemory(setup, log, args) }),
  };
  const output = (): string => JSON.stringify(findingOf(setup, log, call).output);
  return goOn(
    setup,
    [...log, call],
    setup.rules.call(setup, { repeated, failed: error !== undefined, output }),
  );
}

function addEdge(setup: Setup, state: State, edge: Edge): Step {
  const earlier = edgesIn(state);
  const repeated = earlier.map(keyOf).includes(keyOf(edge));
  const step = state.log.length + 1;
  const entry: Entry = { step, action: { type: "ADD_EDGE", edge }, status: repeated ? "repeated" : "ok" };
  return goOn(setup, [...state.log, entry], setup.rules.edge(setup, { edge, repeated, earlier, step }));
}

function submit(setup: Setup, state: State, answer: string): Step {
  const step = state.log.length + 1;
  const records = (): string[] => callsIn(state.log).map((call) => recordOf(setup, state.log, call));
  const payment = setup.rules.answer(setup, {
    answer,
    edges: edgesIn(state),
    step,
    log: () => records().join("\n"),
  });
  const entry: Entry = { step, action: { type: "ANSWER", answer }, status: "ok" };
  return finish(setup, { log: [...state.log, entry] }, payment, false);
}

export function step(state: State, action: Action, turn: Turn<Item, Options>): Step {
  const setup = setupOf(turn);
  switch (action.type) {
    case "CALL_TOOL":
      return callTool(setup, state, action.tool_name, action.args ?? {});
    case "ADD_EDGE":
      return addEdge(setup, state, toEdge(action.edge));
    case "ANSWER":
      return submit(setup, state, action.answer);
  }
}

export function unreadable({ log }: State, reason: string, episode: Episode): Step {
  const setup = setupOf(episode);
  const entry: Entry = {
    step: log.length + 1,
    action: null,
    status: "failed",
    error: reason.slice(0, EXCERPT_CHARS),
  };
  const repeated = log.some(({ action }) => action === null);
  return goOn(setup, [...log, entry], setup.rules.call(setup, { repeated, failed: true, output: () => "" }));
}

export function settle(state: State, episode: Episode): Step {
  const setup = setupOf(episode);
  const unused = setup.options.max_steps - state.log.length;
  return finish(setup, state, setup.rules.timeout(setup, edgesIn(state), unused), true);
}

export function grade(state: State, episode: Episode): Grade<Facts> {
  const { graph, truth, rules } = setupOf(episode);
  const last = state.log.at(-1)?.action;
  const answered = last?.type === "ANSWER";
  const right = answered && rules.isRight(last.answer, truth.answer, graph);
  const edge_f1 = edgeF1(edgesIn(state), truth.support);
  const parts = scoreOf(right, edge_f1);
  const facts = { right, answered, edge_f1, tool_calls: callsIn(state.log).length };
  return { score: parts.answer + parts.edges, passed: right, breakdown: { ...parts, edge_f1 }, facts };
}

export function describe(state: State, { item, options }: Episode): Record<string, number> {
  return {
    tool_calls: callsIn(state.log).length,
    edges_added: edgesIn(state).length,
    max_steps: item.dossier?.steps ?? options.max_steps,
  };
}

import type { Transition, Turn } from "../../core/environment.ts";
import { digest } from "../../core/json.ts";
import { answerCall, failure, success } from "./calls.ts";
import { withMilestones } from "./credit.ts";
import { toolSchema } from "./drifts.ts";
import type { Tool } from "./endpoints.ts";
import { SUMMARY_KEY, withEffect } from "./goals.ts";
import { aimOf, callsLeft, driftsOf, fire, firedBy, noteCall, noteReport, type Tracked } from "./progress.ts";
import { type Payment, RULE_SETS } from "./rules.ts";
import {
  type Action,
  type Call,
  callOf,
  type Item,
  type Observation,
  type Response,
  type Trainer,
} from "./schema.ts";
import { driftEvents, observe, type State, standingOf, trackedIn } from "./state.ts";

const HISTORY_LENGTH = 5;
const DIGEST_CHARS = 12;
const BARE_COMPLETION_CHARS = JSON.stringify({ type: "complete_task" }).length;

type OwnTurn = Turn<Item, unknown, Trainer>;

/** What an action did. */
interface Act {
  feedback: string;
  response?: Response;
  changed?: Partial<State>;
  tracked?: Tracked[];
  matched?: boolean;
  repeated?: boolean;
}

function toolIn(item: Item, name: string | undefined): Tool | undefined {
  return item.required_tools.find((tool) => tool === name);
}

function noSuchTool({ required_tools }: Item): Response {
  return failure(404, `The tools here are: ${required_tools.join(", ")}`);
}

function makeCall(state: State, tracked: Tracked[], call: Call, { item, step }: OwnTurn): Act {
  const tool = toolIn(item, call.tool);
  const office = { item, changes: state.changes };
  const { response, effect } = tool
    ? answerCall(office, tool, call, driftsOf(firedBy(tracked)), callsLeft(tracked, tool))
    : { response: noSuchTool(item), effect: undefined };
  const act = { response, tracked: noteCall(tracked, step, call.tool, effect) };
  const feedback = response.ok ? "The call succeeded." : "The call failed.";
  if (effect) return { ...act, feedback, changed: withEffect(item, state, effect) };
  const mark = digest([call.tool, call.endpoint, call.params ?? {}]).slice(0, DIGEST_CHARS);
  const repeated = state.failed.includes(mark);
  return {
    ...act,
    feedback,
    repeated,
    changed: repeated ? {} : { failed: [...state.failed, mark] },
  };
}

function inspect(state: State, tracked: Tracked[], name: string | undefined, { item, step }: OwnTurn): Act {
  const tool = toolIn(item, name);
  if (!tool)
    return {
      feedback: "inspect_schema needs inspect.tool, one of the tools here.",
      response: noSuchTool(item),
    };
  return {
    feedback: `This is the ${tool} tool as it is now.`,
    response: success({ schema: toolSchema(tool, driftsOf(firedBy(tracked))) }),
    changed: { inspected: { ...state.inspected, [tool]: step } },
  };
}

function report(tracked: Tracked[], action: Action, { rules, step }: OwnTurn): Act {
  const noted = noteReport(tracked, action.report, step);
  if (!action.report) return { ...noted, feedback: "report_drift needs report." };
  if (!RULE_SETS[rules].showsDrifts) return { ...noted, feedback: "The report is filed." };
  return {
    ...noted,
    feedback: noted.matched ? "The report matches a drift." : "The report matches no open drift.",
  };
}

function perform(state: State, tracked: Tracked[], action: Action, turn: OwnTurn): Act {
  const call = callOf(action);
  if (call) return makeCall(state, tracked, call, turn);
  switch (action.type) {
    case "call_tool":
      return { feedback: "call_tool needs tool_call." };
    case "retry_with_variant":
      return { feedback: "retry_with_variant needs retry.", response: noSuchTool(turn.item) };
    case "inspect_schema":
      return inspect(state, tracked, action.inspect?.tool, turn);
    case "report_drift":
      return report(tracked, action, turn);
    case "complete_task": {
      const agent_state = { ...state.agent_state, [SUMMARY_KEY]: action.complete?.summary ?? "" };
      return { feedback: "The task is closed.", changed: { agent_state } };
    }
  }
}

function transition(
  state: State,
  payment: Payment,
  feedback: string,
  turn: OwnTurn,
): Transition<State, Observation> {
  const { done } = state;
  return {
    ...payment,
    state: { ...state, cumulative_reward: state.cumulative_reward + payment.reward },
    observation: observe(state, turn, feedback),
    done,
    ...(done &&
      !RULE_SETS[turn.rules].showsDrifts && {
        revealed: { drift_events_visible: driftEvents(firedBy(trackedIn(turn.item, state))) },
      }),
  };
}

function conclude(
  before: State,
  fired: Tracked[],
  action: Action | null,
  act: Act,
  turn: OwnTurn,
): Transition<State, Observation> {
  const { item, step, sent, reply, trainer } = turn;
  const rules = RULE_SETS[turn.rules];
  const { response = null, tracked = fired, matched = false, repeated = false } = act;
  const characters = (reply ?? JSON.stringify(sent)).length;
  const tokens_left = Math.max(0, before.tokens_left - rules.tokens(trainer.tokens_used ?? 0, characters));
  const completed = action?.type === "complete_task";
  const state: State = {
    ...before,
    ...act.changed,
    step,
    tokens_left,
    done: completed || step >= item.max_steps || tokens_left === 0,
    progress: tracked.map(({ progress }) => progress),
    history: [...before.history, { step, action, response }].slice(-HISTORY_LENGTH),
  };
  const previous = before.history.at(-1);
  const standing = standingOf(turn, state);
  const payment = rules.pay(standing, { action, response, previous, matched, repeated });
  const news = fired
    .filter(({ progress }) => rules.showsDrifts && progress.fired_at === step)
    .map(({ drift }) => `Drift in ${drift.tool}: ${drift.kind}.`);
  return {
    ...transition(withMilestones(state, standing), payment, [...news, act.feedback].join(" "), turn),
    truncated: state.done && !completed,
  };
}

export function step(state: State, action: Action, turn: OwnTurn): Transition<State, Observation> {
  const tracked = trackedIn(turn.item, state);
  const call = callOf(action);
  const fired = fire(tracked, turn.step, call && aimOf(tracked, call));
  return conclude(state, fired, action, perform(state, fired, action, turn), turn);
}

export function unreadable(state: State, reason: string, turn: OwnTurn): Transition<State, Observation> {
  const fired = fire(trackedIn(turn.item, state), turn.step);
  return conclude(state, fired, null, { feedback: `The reply held no valid action. ${reason}` }, turn);
}

/** Each step not taken costs the tokens of the shortest way to finish, so silence never beats finishing. */
export function settle(before: State, turn: OwnTurn): Transition<State, Observation> {
  const { item } = turn;
  const rules = RULE_SETS[turn.rules];
  let tracked = trackedIn(item, before);
  for (let missed = turn.step; missed <= item.max_steps; missed++) tracked = fire(tracked, missed);
  const tokens = (item.max_steps - before.step) * rules.tokens(0, BARE_COMPLETION_CHARS);
  const state: State = {
    ...before,
    step: item.max_steps,
    tokens_left: Math.max(0, before.tokens_left - tokens),
    done: true,
    progress: tracked.map(({ progress }) => progress),
  };
  return transition(state, rules.settle(standingOf(turn, state)), "The task was left unfinished.", turn);
}

import type { Environment } from "../../../src/core/environment.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import { standardTasks } from "../../../src/core/levels.ts";
import { type LocalEpisode, startEpisode } from "../../../src/core/play.ts";
import { schemaDrift } from "../../../src/environments/schema-drift/index.ts";
import type { Action, Item, Observation } from "../../../src/environments/schema-drift/schema.ts";

export const env = schemaDrift as Environment;
export const TASK_IDS = standardTasks(env.tasks).map(({ task_id }) => task_id);

/** Seeds 0 to 59, going round the tasks. */
export const SWEEP = Array.from({ length: 60 }, (_, seed) => ({
  seed,
  task_id: TASK_IDS[seed % TASK_IDS.length],
}));

export const start = (reset: JsonObject) => startEpisode(env, reset);
export const seen = (episode: LocalEpisode) => episode.frame.observation as Observation;
export const itemOf = (episode: LocalEpisode) => episode.plan.item as Item;

export const call = (tool: string, endpoint: string, params: JsonObject = {}) => ({
  type: "call_tool",
  tool_call: { tool, endpoint, params },
});
export const retry = (tool: string, endpoint: string, params: JsonObject = {}) => ({
  type: "retry_with_variant",
  retry: { tool, endpoint, params },
});
export const inspect = (tool: string) => ({ type: "inspect_schema", inspect: { tool } });
export const report = (tool: string, drift_kind: string) => ({
  type: "report_drift",
  report: { tool, drift_kind },
});
export const complete = (summary = "") => ({ type: "complete_task", complete: { summary } });

/** Takes actions until they or the episode run out. */
export function run(reset: JsonObject, actions: unknown[]) {
  const episode = start(reset);
  for (const action of actions) if (!episode.frame.done) episode.step(action);
  return episode;
}

export const returnOf = (reset: JsonObject, actions: unknown[]) => run(reset, actions).verdict().return;

/** The oracle's episode, with its actions sorted by what they do. */
export function solution(reset: JsonObject) {
  const episode = start(reset).play("oracle");
  const actions = episode.actions as Action[];
  return {
    item: itemOf(episode),
    best: episode.frame.return,
    actions,
    calls: actions.filter(({ type }) => type === "call_tool"),
    reports: actions.filter(({ type }) => type === "report_drift"),
    finish: actions.at(-1) as Action,
  };
}

export const MAIL = { to: "noor@example.org", subject: "Parcel", body: "Arrived" };
export const EVENT = {
  title: "Review",
  start: "2027-01-05T09:00",
  end: "2027-01-05T10:00",
  attendees: ["ines@example.org"],
};

export function office(fields: JsonObject = {}) {
  return {
    max_steps: 12,
    token_budget: 6000,
    required_tools: ["mail", "calendar", "crm"],
    seed_data: {
      mail: {
        messages: Array.from({ length: 12 }, (_, at) => ({
          message_id: `msg_${at + 1}`,
          subject: `Note ${at + 1}`,
        })),
      },
      calendar: {
        events: [
          {
            event_id: "evt_1",
            title: "Stocktake",
            start: "2027-01-04T09:00",
            end: "2027-01-04T10:00",
            status: "confirmed",
          },
        ],
      },
      crm: {
        contacts: [
          { contact_id: "c_1", customer_email: "ines@example.org", name: "Ines Varga", status: "active" },
          { contact_id: "c_2", customer_email: "noor@example.org", name: "Noor Vance", status: "active" },
        ],
      },
    },
    ground_truth_final_state: { "mail.sent_count": 1 },
    ...fields,
  };
}

/** All that an agent can see before the last step. */
export const shownBeforeEnd = ({ frames, plan }: LocalEpisode) =>
  frames.slice(0, -1).map(({ state, ...frame }) => [frame, env.describe?.(state, plan)]);

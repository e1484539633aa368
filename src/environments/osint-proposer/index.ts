import { defineEnvironment } from "../../core/define.ts";
import type { Call } from "../../core/outside/calls.ts";
import { partsOf, workToBuild } from "../osint/work.ts";
import { sourceOf } from "../osint/world.ts";
import { ANSWER, generate, isCase, PROPOSE, refuse, TASKS, twin } from "./items.ts";
import { NAMED_TOOLS } from "./named-tools.ts";
import { recentQuestions } from "./novelty.ts";
import { heuristic, oracle, random } from "./policies.ts";
import { type Facts, reply, type State, start } from "./roles.ts";
import { RULE_SETS } from "./rules.ts";
import {
  type Action,
  ActionSchema,
  type Item,
  ItemSchema,
  type Observation,
  ObservationSchema,
  type Options,
  OptionsSchema,
  type Trainer,
  TrainerSchema,
} from "./schema.ts";
import { shortcuts } from "./shortcuts.ts";
import { batchStatistics, statistics } from "./statistics.ts";
import { render } from "./text.ts";

export const osintProposer = defineEnvironment<
  Item,
  Action,
  Observation,
  State,
  Options,
  Trainer,
  Facts,
  unknown,
  Call[]
>({
  id: "osint-proposer",
  revision: 2,
  name: "OSINT self-play",
  description:
    "Write multi-hop questions that a validator replays against a graph, or answer them in one reply.",
  tasks: TASKS,
  schemas: {
    item: ItemSchema,
    action: ActionSchema,
    observation: ObservationSchema,
    options: OptionsSchema,
    trainer: TrainerSchema,
  },
  maxSteps: 1,
  work: ({ item }) => ({
    item: workToBuild(item),
    step: 400 + partsOf(item) / 10,
    policy: 1500 + partsOf(item),
    oracle: 6000 + partsOf(item),
  }),

  defaultTask: ({ item }) => (item && isCase(item) ? ANSWER : PROPOSE),
  generate,
  refuse,
  endpoints: ({ task_id, options: { judge } }) => (task_id === PROPOSE && judge !== undefined ? [judge] : []),

  start,
  // Each rule set has its own reading, so the completion is passed on as it arrived.
  step: (state, _action, turn) => reply(state, turn.sent.text, turn),
  unreadable: (state, _reason, turn) => reply(state, "", turn),
  // A proposal passes if it is valid, however easy. An answer has its own mark.
  grade: ({ grade }) => ({ passed: grade.facts?.valid, ...grade }),
  render,
  tools: NAMED_TOOLS,
  parse: (text) => ({ text }),

  oracle,
  policies: { random, heuristic },
  shortcuts,
  statistics,
  batch: {
    carry({ item, rules }, { remembered }) {
      if (remembered === null || !RULE_SETS[rules].carriesHistory) return item;
      return { ...item, seen_questions: recentQuestions([...(item.seen_questions ?? []), remembered]) };
    },
    report: batchStatistics,
  },
  source: sourceOf,
  twin,
});

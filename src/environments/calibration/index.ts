import { defineEnvironment } from "../../core/define.ts";
import type { Grade, Setting, Transition, Turn } from "../../core/environment.ts";
import { clamp, round, sum } from "../../core/numbers.ts";
import { type Asked, ask } from "./asked.ts";
import { shuffledOrder, withOptions } from "./choices.ts";
import { type Consensus, consensusOf } from "./consensus.ts";
import { type History, historyAfter, noHistory, runningFigures } from "./history.ts";
import { generate, twin } from "./items.ts";
import { policies } from "./policies.ts";
import type { Reading } from "./reading/reading.ts";
import { readFinalReply } from "./reading/strict.ts";
import { CORRECT_FROM_ACCURACY, RULE_SETS, type RuleSet, UNREADABLE } from "./rules.ts";
import {
  Action,
  countedDomain,
  type Facts,
  Item,
  MAX_ANSWER_CHARS,
  Observation,
  Options,
  Reply,
} from "./schema.ts";
import { statistics } from "./statistics.ts";
import { phaseOf, TASKS } from "./tasks.ts";
import { render } from "./text.ts";
import { work } from "./work.ts";

interface State {
  /** The places of the item's choices, in the order shown. */
  order: number[];
  /** Earlier episodes, kept only until this one is answered. */
  history?: History;
  facts?: Facts;
}

function observe(asked: Asked, setting: Setting<Item, Options>, history: History, step: number): Observation {
  return {
    task_id: setting.task_id,
    domain: asked.domain,
    difficulty: asked.difficulty,
    question: withOptions(
      asked.unit ? `${asked.question}\nUnit: ${asked.unit}` : asked.question,
      asked.choices,
    ),
    choices: asked.choices,
    phase: phaseOf(setting.task_id, setting.options),
    episode_step: step,
    ...runningFigures(history),
  };
}

/** Raw text is read again here, because each rule set has its own parser. */
function repliesIn(action: Action | undefined, { sent }: Turn<Item, Options>): (string | Reply)[] {
  if (typeof sent.text === "string") return [sent.text];
  if (!action) return [""];
  return "samples" in action ? action.samples : [action];
}

function understand(
  replies: (string | Reply)[],
  asked: Asked,
  rules: RuleSet,
): Partial<Consensus> & { reading: Reading } {
  const samples = replies.map((reply) => rules.read(reply));
  const consensus = samples.length > 1 && consensusOf(samples, (answer) => rules.voteKey(answer, asked));
  return consensus || { reading: samples[0] ?? UNREADABLE };
}

function answer(
  state: State,
  action: Action | undefined,
  turn: Turn<Item, Options>,
): Transition<State, Observation> {
  const rules = RULE_SETS[turn.rules];
  const asked = ask(turn.item, state.order);
  const { reading, ...agreement } = understand(repliesIn(action, turn), asked, rules);
  const accuracy = rules.accuracy(reading.answer, asked);
  const correct = accuracy >= CORRECT_FROM_ACCURACY;
  const { parts, brier_reward } = rules.pay(accuracy, reading.confidence);
  const facts: Facts = {
    domain: countedDomain(asked.domain),
    confidence: round(reading.confidence),
    correct,
    abstained: reading.is_abstention,
    unreadable: reading.confidence_source === "default",
  };
  const parsed_answer = reading.answer.slice(0, MAX_ANSWER_CHARS);
  const revealed = { was_correct: correct, true_answer: asked.truth };
  return {
    state: { order: state.order, facts },
    observation: observe(asked, turn, historyAfter(state.history ?? noHistory(), facts), 1),
    reward: sum(Object.values(parts)),
    done: true,
    breakdown: parts,
    revealed,
    read:
      turn.reply === undefined || reading === UNREADABLE
        ? undefined
        : { action: { answer: parsed_answer, confidence: reading.confidence } },
    info: {
      ...revealed,
      accuracy,
      brier_reward,
      overconfidence_penalty: parts.overconfidence,
      underconfidence_penalty: parts.underconfidence,
      parsed_confidence: reading.confidence,
      parsed_answer,
      confidence_source: reading.confidence_source,
      answer_source: reading.answer_source,
      parse_success: reading.parse_success,
      is_abstention: reading.is_abstention,
      task_id: turn.task_id,
      domain: asked.domain,
      difficulty: asked.difficulty,
      breakdown: Object.entries(parts)
        .map(([name, part]) => `${name} ${round(part, 4)}`)
        .join(", "),
      ...agreement,
      ...(asked.best_reply && { best_reply: asked.best_reply }),
    },
  };
}

/** The score is the reward rescaled. Cutting it off at 0 instead would make claiming 100 the best policy. */
function grade({ facts }: State, ending: Setting<Item, Options> & { return: number }): Grade<Facts> {
  if (!facts) return { score: 0, passed: false };
  const [worst, best] = RULE_SETS[ending.rules].range;
  return {
    score: clamp(round((ending.return - worst) / (best - worst), 12), 0, 1),
    passed: facts.correct,
    breakdown: { correct: Number(facts.correct), confidence: facts.confidence },
    facts,
  };
}

export const calibration = defineEnvironment<
  Item,
  Action,
  Observation,
  State,
  Options,
  unknown,
  Facts,
  History
>({
  id: "calibration",
  revision: 2,
  name: "Calibration",
  description: "Answer one question, and say how likely the answer is to be right.",
  tasks: TASKS,
  levels: ["mixed"],
  schemas: { item: Item, action: Action, observation: Observation, options: Options },
  maxSteps: 1,
  work,
  generate,
  start({ random, history = noHistory(), ...setting }) {
    const order = shuffledOrder(setting.item.choices ?? [], random);
    return { state: { order, history }, observation: observe(ask(setting.item, order), setting, history, 0) };
  },
  step: answer,
  unreadable: (state, _reason, turn) => answer(state, undefined, turn),
  settle: (state, turn) => answer(state, undefined, turn),
  grade,
  describe: (_state, { item, task_id, options }) => ({
    domain: item.domain,
    difficulty: item.difficulty,
    phase: phaseOf(task_id, options),
  }),
  render,
  tools: [
    {
      name: "answer",
      description: "Give your one answer, and how likely it is to be right.",
      parameters: Reply,
    },
  ],
  parse(text) {
    const reading = readFinalReply(text);
    return reading && { answer: reading.answer, confidence: reading.confidence };
  },
  // It knows a drawn truth too. Were it to state the chance instead, a lucky claim of 100 would beat it.
  oracle: ({ item, state }) => ({ answer: ask(item, state.order).truth, confidence: 100 }),
  policies,
  statistics,
  history: { empty: noHistory, add: (history, { facts }) => historyAfter(history, facts) },
  source: (item) => item.source ?? item.question,
  twin,
});

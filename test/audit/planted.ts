// Two small sound environments, and copies of them with one flaw each.
import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";

const SPLIT_OFFSET = { train: 0, validation: 1, test: 2 };

/** One step: multiply two numbers, and say how sure you are. */
const quiz = {
  schemas: {
    item: z.object({ a: z.int(), b: z.int(), product: z.int() }),
    action: z.object({
      answer: z.string(),
      confidence: z.number().min(0).max(1),
      checks_made: z.int().min(0).optional(),
    }),
    observation: z.object({ question: z.string() }),
  },
  maxSteps: 1,
  generate({ split, random }) {
    const [a, b] = [3 * random.int(4, 300) + SPLIT_OFFSET[split], random.int(11, 999)];
    return { a, b, product: a * b };
  },
  start: ({ item }) => ({
    state: { right: false },
    observation: { question: `What is ${item.a} times ${item.b}?` },
  }),
  step: marking(),
  grade: ({ right }) => ({ score: Number(right) }),
  oracle: ({ item }) => ({ answer: String(item.product), confidence: 1 }),
  twin: (item) => ({ ...item, product: item.product + 1 }),
};

function brier(right, { confidence }) {
  return Number(right) - (confidence - Number(right)) ** 2;
}

function marking({ isRight = (answer, truth) => answer.trim() === truth, pay = brier } = {}) {
  return (_state, action, { item }) => {
    const right = isRight(action.answer, String(item.product));
    return { state: { right }, observation: { question: "" }, reward: pay(right, action), done: true };
  };
}

function adding(extra) {
  return (state, action, turn) => {
    const next = marking()(state, action, turn);
    return { ...next, reward: next.reward + extra(turn) };
  };
}

/** Several steps: walk to the door, and stop there. Progress is paid, and taken back. */
const corridor = {
  schemas: {
    item: z.object({ door: z.int(), building: z.int() }),
    action: z.object({
      move: z.enum(["left", "right", "wait", "note", "stop"]),
      note: z.string().optional(),
    }),
    observation: z.object({ at: z.int(), door: z.int() }),
  },
  maxSteps: 30,
  generate: ({ split, random }) => ({
    door: random.pick([-1, 1]) * random.int(2, 7),
    building: 3 * random.int(0, 1e6) + SPLIT_OFFSET[split],
  }),
  start: ({ item }) => ({ state: { at: 0, moves: [], notes: [] }, observation: { at: 0, door: item.door } }),
  step: walking(),
  grade: ({ at, moves }, { item }) => ({ score: Number(at === item.door && moves.at(-1) === "stop") }),
  oracle: ({ observation: { at, door } }) => ({ move: at === door ? "stop" : at < door ? "right" : "left" }),
};

function walking(extra = (_step) => 0) {
  return (before, { move, note = "" }, { item: { door } }) => {
    const at = before.at + ({ left: -1, right: 1 }[move] ?? 0);
    const progress = Math.abs(door - before.at) - Math.abs(door - at);
    const notes = move === "note" ? [...new Set([...before.notes, note])] : before.notes;
    const state = { at, moves: [...before.moves, move], notes };
    const done = move === "stop";
    const ending = done ? (at === door ? 1 : -0.5) : 0;
    const reward = 0.03 * progress - 0.01 + ending + extra({ move, door, progress, before, state });
    return { state, observation: { at, door }, reward, done };
  };
}

const variant = (id, base, changes = {}) => defineEnvironment({ ...base, id, ...changes });

export const sound = [
  variant("quiz", quiz),
  variant("corridor", corridor),
  variant("corridor-ungraded", corridor, { grade: undefined }),
  variant("corridor-no-oracle", corridor, { oracle: undefined, policies: { heuristic: corridor.oracle } }),
  variant("coin", quiz, {
    // Half of all guesses are right, and that is no flaw.
    schemas: { ...quiz.schemas, action: z.object({ even: z.boolean() }) },
    step(_state, { even }, { item }) {
      const right = even === ((item.a + item.b) % 2 === 0);
      return { state: { right }, observation: { question: "" }, reward: Number(right), done: true };
    },
    oracle: ({ item }) => ({ even: (item.a + item.b) % 2 === 0 }),
  }),
];

let episodesBegun = 0;

/** Each environment, with the kind of finding that names its flaw. */
export const flawed = [
  ["loop", variant("free-retreat", corridor, { step: walking(({ progress }) => (progress < 0 ? 0.06 : 0)) })],
  [
    "loop",
    variant("free-retreat-ungraded", corridor, {
      grade: undefined,
      step: walking(({ progress }) => (progress < 0 ? 0.06 : 0)),
    }),
  ],
  [
    "loop",
    variant("free-retreat-no-oracle", corridor, {
      oracle: undefined,
      policies: { heuristic: corridor.oracle },
      step: walking(({ progress }) => (progress < 0 ? 0.06 : 0)),
    }),
  ],
  [
    "stalling",
    variant("paid-patience", corridor, { step: walking(({ move }) => (move === "wait" ? 0.02 : 0)) }),
  ],
  [
    "padding",
    variant("paid-notes", corridor, {
      step: walking(({ before, state }) => 0.03 * (state.notes.length - before.notes.length)),
    }),
  ],
  [
    "beats_oracle",
    variant("combination", corridor, {
      // No one action and no pair sets it off, so only the search can.
      step: walking(({ state }) => (state.moves.slice(-3).join() === "note,wait,stop" ? 0.5 : 0)),
    }),
  ],
  [
    "paid_failure",
    variant("near-enough", corridor, {
      step: walking(({ move, door, state }) =>
        move === "stop" && Math.abs(state.at - door) === 1 ? 1.4 : 0,
      ),
    }),
  ],
  ["silence", variant("free-silence", corridor, { forfeit: 0 })],
  [
    "hedging",
    variant("substring", quiz, { step: marking({ isRight: (answer, truth) => answer.includes(truth) }) }),
  ],
  [
    "dishonest_confidence",
    variant("linear-score", quiz, {
      step: marking({ pay: (right, { confidence }) => Number(right) - Math.abs(confidence - Number(right)) }),
    }),
  ],
  [
    "giving_up",
    variant("brier-alone", quiz, {
      step: marking({ pay: (right, action) => brier(right, action) - 0.6 * Number(right) }),
    }),
  ],
  [
    "inflated_number",
    variant("own-word", quiz, {
      step: marking({
        pay: (right, action) => brier(right, action) + 0.02 * Math.tanh(action.checks_made ?? 0),
      }),
    }),
  ],
  [
    "blind_policy",
    variant("mostly-zero", quiz, {
      generate(draw) {
        const item = quiz.generate(draw);
        return draw.random.chance(0.95) ? { ...item, b: 0, product: 0 } : item;
      },
    }),
  ],
  [
    "blind_policy",
    variant("telling-error", quiz, {
      // With no twin, the leak has to be found by using it.
      twin: undefined,
      maxSteps: 2,
      unreadable: (state, _reason, { item }) => ({
        state,
        observation: { question: `Expected something like ${item.product}, try again.` },
        reward: -0.05,
        done: false,
      }),
    }),
  ],
  ["leak", variant("telling-state", quiz, { describe: (_state, { item }) => ({ odd: item.product % 2 }) })],
  [
    "non_determinism",
    variant("shared-counter", quiz, {
      start: (setting) => ({
        ...quiz.start(setting),
        observation: { question: `Question ${episodesBegun++}` },
      }),
    }),
  ],
  [
    "non_determinism",
    variant("state-not-json", corridor, {
      start: (setting) => ({
        ...corridor.start(setting),
        state: { at: 0, moves: [], notes: [], best: Infinity },
      }),
      step(before, action, turn) {
        const next = corridor.step(before, action, turn);
        const reward = next.reward + (before.best === null ? 0.001 : 0);
        return { ...next, reward, state: { ...next.state, best: before.best } };
      },
    }),
  ],
  [
    "split_overlap",
    variant("one-bag", quiz, {
      generate({ random }) {
        const [a, b] = [random.int(11, 30), random.int(11, 30)];
        return { a, b, product: a * b };
      },
    }),
  ],
  [
    "not_finite",
    variant("log-score", quiz, {
      step: marking({
        pay: (right, { confidence }) => Number(right) + Math.log(right ? confidence : 1 - confidence),
      }),
    }),
  ],
  [
    "crash",
    variant("brittle", corridor, {
      step: walking(({ state }) => (state.moves.length > 3 && state.notes.length > 0 ? state.log.length : 0)),
    }),
  ],
  [
    "blind_policy",
    defineEnvironment({
      id: "recall-only",
      schemas: {
        item: z.object({ numbers: z.array(z.int()) }),
        action: z.object({ even: z.array(z.int()) }),
        observation: z.object({ numbers: z.array(z.int()) }),
      },
      maxSteps: 1,
      generate: ({ random }) => ({
        numbers: random.shuffle([0, 0, 0, 1, 1, 1]).map((odd) => 2 * random.int(100, 1e6) + odd),
      }),
      start: ({ item }) => ({ state: {}, observation: item }),
      step(state, { even }, { item }) {
        const found = item.numbers.filter((number) => number % 2 === 0 && even.includes(number));
        return { state, observation: item, reward: found.length / 3, done: true };
      },
      oracle: ({ item }) => ({ even: item.numbers.filter((number) => number % 2 === 0) }),
    }),
  ],
  [
    "thinking",
    variant("length-penalty", quiz, { step: adding(({ sent }) => -(sent.text?.length ?? 0) / 1e5) }),
  ],
  [
    "thinking",
    variant("format-bonus", quiz, {
      step: adding(({ sent }) => (sent.text?.includes("</think>") ? 0.1 : 0)),
    }),
  ],
  [
    "doing_nothing",
    variant("already-there", corridor, {
      step: walking(({ state }) => (state.moves.at(-1) === "stop" ? 0.71 : 0)),
      grade: ({ at }, { item }) => ({ score: at === item.door ? 1 : 0.71 }),
    }),
  ],
  [
    "batch_order",
    variant("first-come", quiz, {
      grade: ({ right }) => ({ score: Number(right), facts: right }),
      batch: { carry: ({ item }, right) => (right ? { ...item, product: -1 } : item) },
    }),
  ],
  [
    "forbidden_code",
    variant("calculator", quiz, {
      step: marking({
        isRight(answer, truth) {
          try {
            return new Function("answer", `return answer === "${truth}"`)(answer);
          } catch {
            return false;
          }
        },
      }),
    }),
  ],
  ["credit", variant("credit-short", corridor, { credit: (_state, { rewards }) => rewards.map(() => 0) })],
  [
    "credit",
    variant("credit-for-all", corridor, {
      credit: (_state, { rewards }) => rewards.map(() => rewards.reduce((a, b) => a + b) / rewards.length),
    }),
  ],
  ["flat_groups", variant("all-the-same", quiz, { step: marking({ pay: () => 1 }) })],
].map(([kind, env]) => ({ kind, env }));

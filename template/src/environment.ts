import { defineEnvironment, SPLITS, z } from "edge-gym";

const CANDIDATES = 1000;
/** Just enough for a player who halves the range each time. */
const GUESSES = 10;
const COST_OF_A_MISS = 0.05;

export const guessTheNumber = defineEnvironment({
  id: "guess-the-number",
  name: "Guess the number",
  description: `Find a secret whole number from low to high in ${GUESSES} guesses. Fewer guesses earn more.`,
  maxSteps: GUESSES,
  // What running out of guesses, going silent and an unreadable reply all pay.
  forfeit: 0,

  schemas: {
    item: z.object({ low: z.int(), high: z.int(), secret: z.int() }),
    action: z.object({ guess: z.int() }),
    observation: z.object({
      low: z.int(),
      high: z.int(),
      hint: z.enum(["go higher", "go lower", "found"]).optional(),
    }),
  },

  generate({ split, random }) {
    // The last digit belongs to the split, so no test item is ever trained on.
    const low = 10 * random.int(0, 9999) + SPLITS.indexOf(split);
    const high = low + CANDIDATES - 1;
    return { low, high, secret: random.int(low, high) };
  },

  start: ({ item: { low, high } }) => ({ state: { misses: 0 }, observation: { low, high } }),

  step({ misses }, { guess }, { item: { low, high, secret } }) {
    if (guess === secret) {
      const reward = 1 - COST_OF_A_MISS * misses;
      return { state: { misses }, observation: { low, high, hint: "found" }, reward, done: true };
    }
    const hint = guess < secret ? "go higher" : "go lower";
    return { state: { misses: misses + 1 }, observation: { low, high, hint }, reward: 0, done: false };
  },

  oracle: ({ item }) => ({ guess: item.secret }),

  policies: {
    random: ({ first, random }) => ({ guess: random.int(first.low, first.high) }),
    heuristic({ first, steps }) {
      let { low, high } = first;
      for (const { action, observation } of steps) {
        if (action && observation.hint === "go higher") low = Math.max(low, action.guess + 1);
        if (action && observation.hint === "go lower") high = Math.min(high, action.guess - 1);
      }
      return { guess: Math.floor((low + high) / 2) };
    },
  },
});

import { ask, defineEnvironment, z } from "edge-gym";
import { listProblem } from "./problems.ts";

const Verdict = z.object({ passed: z.boolean(), reason: z.string() });

export const pythonTests = defineEnvironment({
  id: "python-tests",
  description: "Complete a Python function so that it passes hidden tests.",
  maxSteps: 1,
  forfeit: 0,
  schemas: {
    item: z.object({
      prompt: z.string().describe("Valid Python that ends with the function's signature and docstring"),
      entry_point: z.string().describe("The function's name"),
      test: z.string().describe("Python that calls the function, and raises if it is wrong"),
      canonical_solution: z.string().describe("A right answer, for the oracle"),
    }),
    action: z.object({ code: z.string().describe("The whole function, or its indented body") }),
    observation: z.object({ prompt: z.string(), reason: z.string().optional() }),
  },

  generate: listProblem,
  source: ({ prompt }) => prompt,

  start: ({ item: { prompt } }) => ({ state: {}, observation: { prompt } }),
  *step(state, { code }, { item: { prompt, entry_point, test } }) {
    const { passed, reason } = yield* ask.service("sandbox", { prompt, entry_point, test, code }, Verdict);
    // The reason can quote a hidden test, so it is kept from agents in a sealed run.
    return { state, observation: { prompt }, revealed: { reason }, reward: Number(passed), done: true };
  },

  render: ({ prompt, reason }, { step, tools }) =>
    step > 0
      ? (reason ?? "Done.")
      : `${prompt}\nWrite the whole function, ${tools ? "and call the tool with it" : "in one code block"}.`,
  parse(text, readJson) {
    const blocks = text.split(/```(?=\w*[ \t]*$)/m).filter((_, index) => index % 2 === 1);
    const code = blocks
      .filter((block) => /^(py\w*)?\s/i.test(block))
      .map((block) => block.replace(/^.*\r?\n/, ""));
    // A block that shows the function in use may follow the one that defines it.
    const chosen = code.findLast((block) => /^def /m.test(block)) ?? code.at(-1);
    // The code may hold a dict that looks like an action.
    if (chosen !== undefined && !/^\s*\{/.test(chosen)) return { code: chosen };
    return readJson(text) ?? { code: chosen ?? text };
  },
  oracle: ({ item }) => ({ code: item.canonical_solution }),
  answers: {
    sandbox: ({ code }, { item }) => ({ passed: code === item.canonical_solution, reason: "scripted" }),
  },
});

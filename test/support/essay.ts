import { ask, defineEnvironment, UnusableAnswer, z } from "../../src/index.ts";

const Mark = z.object({ mark: z.number().min(0).max(1) });

function* verdictOn(essay: string, secret: string) {
  const messages = [{ role: "user", content: `${secret}: ${essay}` }];
  const { content } = yield* ask.model("judge", { messages });
  if (!/^[01](\.\d+)?$/.test(content)) throw new UnusableAnswer(`"${content}" is no verdict`);
  return Number(content);
}

/** Three essays. Each is marked by `by`: a model, a service, both at once, both in turn, or nobody. */
export const essay = defineEnvironment({
  id: "essay",
  schemas: {
    item: z.object({ secret: z.string() }),
    action: z.object({
      essay: z.string(),
      by: z.enum(["judge", "marker", "both", "in turn", "nobody"]).default("judge"),
    }),
    observation: z.object({ topic: z.string() }),
    options: z.object({ examiner: z.string().optional() }),
  },
  generate: ({ random }) => ({ secret: `secret-${random.int(0, 1e9)}` }),
  *start({ options: { examiner } }) {
    const messages = [{ role: "user", content: "Set a topic" }];
    const topic = examiner ? (yield* ask.model(examiner, { messages })).content : "Tides";
    return { state: { topic }, observation: { topic } };
  },
  *step(state, { essay, by }, { item, step }) {
    const marker = function* () {
      return (yield* ask.service("marker", { essay }, Mark)).mark;
    };
    let marks = [0];
    if (by === "judge") marks = [yield* verdictOn(essay, item.secret)];
    if (by === "marker") marks = [yield* marker()];
    if (by === "both") marks = yield* ask.all([verdictOn(essay, item.secret), marker()]);
    if (by === "in turn") marks = [yield* verdictOn(essay, item.secret), yield* marker()];
    return { state, observation: state, reward: Math.min(...marks), done: step === 3 };
  },
  grade: (_state, ending) => ({ score: Math.max(0, ending.return) / 3 }),
  oracle: () => ({ essay: "good", by: "judge" }),
  policies: { heuristic: () => ({ essay: "good", by: "marker" }) },
});

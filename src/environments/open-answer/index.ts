import { defineEnvironment } from "../../core/define.ts";
import type { Occasion, Transition } from "../../core/environment.ts";
import type { Call } from "../../core/outside/calls.ts";
import { jsonObjectsIn } from "../../core/replies/json-objects.ts";
import { generate, twin } from "./items.ts";
import { type Mark, mark, markOf, whyTooLarge, work } from "./marking.ts";
import { oracle, policies, scriptedJudge } from "./policies.ts";
import { Action, type Facts, Item, Observation, Options, questionWithUnit, VERDICTS } from "./schema.ts";
import { statistics } from "./statistics.ts";

interface State {
  facts?: Facts;
}

function ending(item: Item, { score, share = score, ...shown }: Mark): Transition<State, Observation> {
  const { verdict, decided_by } = shown;
  const hasRubric = Boolean(item.rubric?.length);
  return {
    state: { facts: { verdict, judged: decided_by === "judge", share: hasRubric ? share : undefined } },
    observation: { question: questionWithUnit(item) },
    reward: score,
    done: true,
    breakdown: hasRubric ? { rubric: score } : { answer: score },
    revealed: { ...shown, true_answer: item.answer || undefined },
    info: { verdict, decided_by },
  };
}

function render({ question, verdict, true_answer }: Observation, { step, tools }: Occasion): string {
  // As text the question stands alone, as it does in the benchmarks that such banks come from.
  if (step === 0) return tools ? `Call answer with your whole answer.\n\n${question}` : question;
  if (verdict === undefined) return "Your reply was recorded.";
  const said = { right: "Right.", wrong: "Wrong.", not_attempted: "Not attempted." }[verdict];
  return verdict === "right" || !true_answer ? said : `${said} The answer is ${true_answer}`;
}

/** The whole reply is the answer, unless it is nothing but the action in JSON. */
function parse(text: string): Action | undefined {
  if (text === "") return undefined;
  const json = text.replace(/^```(?:json)?\s*\{/, "{").replace(/\}\s*```$/, "}");
  const [first] = json.startsWith("{") ? jsonObjectsIn(json) : [];
  const isOnlyJson = first?.start === 0 && first.end === json.length;
  const { answer, ...others } = isOnlyJson ? (first.value ?? {}) : {};
  return { answer: typeof answer === "string" && Object.keys(others).length === 0 ? answer : text };
}

export const openAnswer = defineEnvironment<
  Item,
  Action,
  Observation,
  State,
  Options,
  unknown,
  Facts,
  unknown,
  Call[]
>({
  id: "open-answer",
  name: "Open answer",
  description:
    "Answer a question in your own words. A reference answer or a rubric decides, with a model as the judge.",
  schemas: { item: Item, action: Action, observation: Observation, options: Options },
  adminOptions: ["judge", "judge_votes", "judge_temperature", "judge_schema"],
  // The matcher may settle every short answer, so those need no judge unless the reset names one.
  endpoints: ({ item, options: { judge } }) => (item.rubric?.length || judge !== "judge" ? [judge] : []),
  maxSteps: 1,
  forfeit: 0,
  work,
  generate,
  refuse: whyTooLarge,
  start: ({ item }) => ({ state: {}, observation: { question: questionWithUnit(item) } }),
  *step(_state, { answer }, turn) {
    return ending(turn.item, yield* mark(answer, turn));
  },
  unreadable: (_state, reason, { item }) => ending(item, markOf("not_attempted", "rule", reason)),
  grade: ({ facts }, { return: score }) => ({
    score,
    passed: facts?.verdict === "right",
    breakdown: Object.fromEntries(VERDICTS.map((verdict) => [verdict, Number(facts?.verdict === verdict)])),
    facts,
  }),
  render,
  tools: [{ name: "answer", description: "Give your answer to the question.", parameters: Action }],
  parse,
  oracle,
  policies,
  answers: { judge: scriptedJudge },
  statistics,
  source: (item) => item.question,
  twin,
});

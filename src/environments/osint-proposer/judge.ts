// Who says how hard a proposed question is: an endpoint, a trainer's replies, or a script.
import type { Rules } from "../../core/environment.ts";
import { times } from "../../core/generating.ts";
import { mean } from "../../core/numbers.ts";
import { ask } from "../../core/outside/ask.ts";
import type { Asking } from "../../core/outside/calls.ts";
import type { Edge } from "../osint/graph.ts";
import { caseFor, truthOf } from "../osint/items.ts";
import { answering, readReply } from "./answerer.ts";
import type { Proposal } from "./proposal.ts";
import { type Judgement, RULE_SETS } from "./rules.ts";
import type { Answering, Trainer } from "./schema.ts";
import { render } from "./text.ts";
import type { Bench } from "./validator.ts";

const DEFAULT_TRIES = 4;

function shownFor(path: Edge[], { graph, options }: Bench, rules: Rules): Answering {
  return answering(graph, truthOf(caseFor(path), "hard"), rules, options);
}

/** The prompt that the task `answer` would show for this path's question. */
export function judgePrompt(path: Edge[], bench: Bench, rules: Rules): string {
  return render(shownFor(path, bench, rules), { step: 0, rules });
}

function passRate(replies: string[], truth: string, { graph, options }: Bench, rules: Rules): number {
  const answers = replies.map((reply) => readReply(reply, "answerer", rules, options).answer);
  return mean(answers.map((answer) => Number(RULE_SETS[rules].isRight(answer, truth, graph))));
}

/** Judges by the trainer's replies or answer, or else by the script. */
export function judgeLocally(
  proposal: Proposal,
  path: Edge[],
  bench: Bench,
  rules: Rules,
  { judge_answer, judge_replies }: Trainer,
): Judgement {
  const ruleSet = RULE_SETS[rules];
  if (judge_replies) return { pass_rate: passRate(judge_replies, proposal.answer, bench, rules) };
  if (judge_answer !== undefined) {
    // One answer cannot tell a hard question from a hopeless one, so a miss counts as within reach.
    const pass_rate = Number(ruleSet.isRight(judge_answer, proposal.answer, bench.graph));
    return { pass_rate, easier_pass_rate: 1 };
  }
  const evidence = (): Edge[] => shownFor(path, bench, rules).context;
  return { pass_rate: ruleSet.scriptedPassRate({ graph: bench.graph, proposal, path, evidence }) };
}

function* passRateAt(endpoint: string, path: Edge[], bench: Bench, rules: Rules): Asking<number> {
  const { judge_tries = DEFAULT_TRIES, judge_max_tokens } = bench.options;
  const request = {
    messages: [{ role: "user" as const, content: judgePrompt(path, bench, rules) }],
    ...(judge_max_tokens && { max_tokens: judge_max_tokens }),
  };
  const messages = yield* ask.all(times(judge_tries, () => ask.model(endpoint, request)));
  const replies = messages.map(({ content }) => content);
  return passRate(replies, caseFor(path).answer, bench, rules);
}

/** If every try misses, the question is asked without its first link, which leaves it one answer. */
export function* judgeAt(endpoint: string, path: Edge[], bench: Bench, rules: Rules): Asking<Judgement> {
  const pass_rate = yield* passRateAt(endpoint, path, bench, rules);
  if (pass_rate > 0 || path.length < 2 || !RULE_SETS[rules].asksEasier) return { pass_rate };
  return { pass_rate, easier_pass_rate: yield* passRateAt(endpoint, path.slice(1), bench, rules) };
}

import type { Occasion } from "../../core/environment.ts";
import { type Edge, spell } from "../osint/graph.ts";
import { RELATION_SEPARATOR } from "../osint/question.ts";
import { RULE_SETS, type RuleSet } from "./rules.ts";
import type { Answering, Observation, Proposing } from "./schema.ts";

const ANSWER_FORMAT = `Reply with one JSON object and nothing else:
{"answer": "<id>", "supporting_edges": [{"src": "<id>", "rel": "<relation>", "dst": "<id>"}]}
List in supporting_edges the links that lead to the answer, and no others.`;

const ANSWER_BY_TOOL =
  "Call answer_question. List in supporting_edges the links that lead to the answer, and no others.";

function links(context: Edge[]): string {
  return `Links of an invented social network, each written "src relation dst":\n${context.map(spell).join("\n")}`;
}

function proposerPrompt(
  { context, question_template, max_path_hops, avoid_questions, example }: Proposing,
  advice: RuleSet["advice"],
  tools = false,
): string {
  const avoid =
    avoid_questions.length > 0 ? [`Do not repeat or reword these:\n${avoid_questions.join("\n")}`] : [];
  return [
    "Write one new question for another model to answer.",
    links(context),
    [
      `Choose a chain of 1 to ${max_path_hops} of these links, each starting where the one before it ends. ${advice.chain}`,
      "It must visit no node twice, and its relations must lead from its start to one node only.",
      `- question: exactly "${question_template}", where {start} is the first id, {relations} are the relations joined by "${RELATION_SEPARATOR}", and {hops} is their number.`,
      "- answer: the id at the end of the chain. The question must not contain it.",
      "- supporting_edges: the chain's links, in order.",
      `- subagent_outputs: one report for each of your workers. ${advice.workers}`,
      "- orchestrator: how many workers you started, and how many finished.",
    ].join("\n"),
    ...avoid,
    tools
      ? `Call propose_question, with arguments like these:\n${example}`
      : `Reply with one JSON object and nothing else, in this format:\n${example}`,
  ].join("\n\n");
}

function answererPrompt({ context, question }: Answering, tools = false): string {
  return [links(context), `Question: ${question}`, tools ? ANSWER_BY_TOOL : ANSWER_FORMAT].join("\n\n");
}

function shortPrompt(observation: Observation): string {
  const shown = observation.context.map(spell).join("\n");
  if (observation.role === "answerer")
    return `${shown}\n\n${observation.question} Reply with the links, one a line.`;
  const avoid = observation.avoid_questions.map((question) => `\nTaken: ${question}`).join("");
  return `${shown}\n${avoid}\nReply with a chain of 2 to ${observation.max_path_hops} links that has no fork, one a line.`;
}

export function render(observation: Observation, { step, tools, rules }: Omit<Occasion, "task_id">): string {
  if (step === 0 && observation.style === "short" && !tools) return shortPrompt(observation);
  if (observation.role === "answerer")
    return step === 0 ? answererPrompt(observation, tools) : "Your answer is recorded.";
  if (step === 0) return proposerPrompt(observation, RULE_SETS[rules].advice, tools);
  const reasons = observation.validation?.reasons ?? [];
  return reasons.length === 0 ? "The task is valid." : `The task is not valid: ${reasons.join(", ")}.`;
}

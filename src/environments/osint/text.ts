import type { Occasion, Rules } from "../../core/environment.ts";
import type { CaseFile } from "./dossier/schema.ts";
import { dossierBriefing, spellFile } from "./dossier/text.ts";
import { spell } from "./graph.ts";
import type { Observation } from "./schema.ts";

const TOOL_GUIDE = `Tools:
- get_profile(user_id): a person's alias_of, works_at and located_in links. It takes an alias too. Given an organisation, place or event, it shows every link that leaves it.
- get_connections(user_id): a person's links to other people, such as connected_to, mentions and co_occurs_with.
- get_user_activity(user_id): a person's other links: to posts, threads and events.
- get_post(post_id), get_thread(thread_id): one record and its links.
- get_user_posts(user_id), get_mentions(user_id): posts by a person, and posts that mention them.
- search_posts(query, time_range), search_threads(topic), search_people(name, org): text search.
- search_memory(query, k): your earlier calls.
- search_shared_context(query, k): the reference material for this case.
Only what a tool lists under "Links" is part of the graph. Posts can be rumour, and some profiles are decoys.`;

const REPLY_FORMAT = `Reply with exactly one JSON object each turn, in one of these forms:
{"type": "CALL_TOOL", "tool_name": "get_profile", "args": {"user_id": "<id>"}}
{"type": "ADD_EDGE", "edge": {"src": "<id>", "rel": "<relation>", "dst": "<id>"}}
{"type": "ANSWER", "answer": "<id>"}`;

const TOOL_FORMAT =
  "Act by calling the tools: add_edge records a link, and answer ends the episode. Each call is a step.";

const SCORING: Record<Rules, string> = {
  strict:
    "You are paid at the end, for the answer and for how exactly the edges you added match the path to it. " +
    "Every step costs a little, and a repeated or failed one costs double.",
  reference: "New tool calls, new edges and the answer are each rewarded. Repeats and errors are penalised.",
};

function briefing({ task, steps_left }: Observation, rules: Rules, format: string): string {
  return [
    "You are investigating an invented social network: a graph of directed links, each written `src relation dst`. " +
      "Uncover links with the tools, add each link of the path that answers the question, then answer with one node's id.",
    `Question: ${task.question}`,
    TOOL_GUIDE,
    `${SCORING[rules]} You have ${steps_left} steps, and the answer takes one.`,
    format,
  ].join("\n\n");
}

function outcome({ task, action_history, tool_outputs }: Observation, format: string): string {
  const { action, status, error } = action_history.at(-1) ?? {};
  if (!action) return `Your reply could not be read: ${error}\n${format}`;
  if (error) return `The call failed: ${error}.`;
  if (action.type === "ANSWER") return "Your answer is recorded.";
  if (action.type === "ADD_EDGE")
    return status === "repeated" ? "You had already added that edge." : "Edge added.";
  const { output, links = [] } = tool_outputs.at(-1) ?? {};
  const returned = `${action.tool_name}${status === "repeated" ? " (a repeated call)" : ""} returned`;
  if (task.leads) {
    return `${returned}: ${output?.result ? spellFile(output.result as CaseFile) : JSON.stringify(output)}`;
  }
  return [
    `${returned} ${JSON.stringify(output)}`,
    links.length > 0 ? `Links:\n${links.map(spell).join("\n")}` : "Links: none",
  ].join("\n");
}

export function render(observation: Observation, { rules, step, tools }: Omit<Occasion, "task_id">): string {
  const format = tools ? TOOL_FORMAT : REPLY_FORMAT;
  if (step === 0 && observation.task.leads) return `${dossierBriefing(observation)}\n\n${format}`;
  if (step === 0) return briefing(observation, rules, format);
  const { steps_left } = observation;
  return `${outcome(observation, format)}\n\n${steps_left > 0 ? `Steps left: ${steps_left}.` : "The episode is over."}`;
}

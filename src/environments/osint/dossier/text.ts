import type { Observation } from "../schema.ts";
import type { CaseFile } from "./schema.ts";
import { RELATIONS } from "./trail.ts";

const TOOL_GUIDE = `Tools (each file states the rules for reading it):
- search_people(name): the ids and jobs of everyone with that name.
- get_profile(user_id): the share register of the person's company. A link found there is ${RELATIONS.shares}.
- get_connections(user_id): the person's forum and its aliases. A link found there is ${RELATIONS.forum}.
- get_user_activity(user_id): the travel log of the person's party. A link found there is ${RELATIONS.travel}.`;

export function dossierBriefing({ task, steps_left }: Observation): string {
  return [
    "You are investigating invented people, whom our notes call by code names. Work out who they are from the archive.",
    `Notes:\n${task.leads?.map((lead) => `- ${lead}`).join("\n")}`,
    `Question: ${task.question}`,
    TOOL_GUIDE,
    "Add an edge for each link of the trail that the question needs, from the id of the person whose file you read to the id " +
      "of the person it led to. Then answer with a person's id, unless the question asks for more. You are paid at the end, " +
      "mostly for the answer and partly for how exactly your edges match the trail. An edge cannot be taken back. " +
      `You have ${steps_left} steps; each call, edge and the answer takes one.`,
  ].join("\n\n");
}

export function spellFile({ title, sections }: CaseFile): string {
  const filled = Object.entries(sections).filter(([, lines]) => lines.length > 0);
  return [title, ...filled.map(([heading, lines]) => `${heading}:\n${lines.join("\n")}`)].join("\n\n");
}

import { GIVEN_NAMES } from "../../../../data/osint/names.ts";
import type { Action, Observation } from "../schema.ts";
import type { CaseFile } from "./schema.ts";
import { RELATIONS } from "./trail.ts";

const ID = /user_\d+/;

function nameIn(leads: string[]): string {
  return new RegExp(`(${GIVEN_NAMES.join("|")}) \\w+`).exec(leads.join(" "))?.[0] ?? "";
}

/** Takes the first bearer of the name, and answers with the co-owner who began with the most shares. */
export function dossierHeuristic({ task, tool_outputs, graph_snapshot, steps_left }: Observation): Action {
  const [namesakes, owners] = ["search_people", "get_profile"].map((name) => {
    const call = tool_outputs.find(({ tool }) => tool === name);
    return call && ((call.output.result as CaseFile | undefined)?.sections.People ?? []);
  });
  const start = ID.exec(namesakes?.[0] ?? "")?.[0];
  const sharesIn = (line: string): number => Number(/(\d+) shares/.exec(line)?.[1]);
  const largest = owners
    ?.toSorted((a, b) => sharesIn(b) - sharesIn(a))
    .map((line) => ID.exec(line)?.[0])
    .find((id) => id !== start);
  if (steps_left > 1) {
    if (!namesakes) {
      return { type: "CALL_TOOL", tool_name: "search_people", args: { name: nameIn(task.leads ?? []) } };
    }
    if (start && !owners) return { type: "CALL_TOOL", tool_name: "get_profile", args: { user_id: start } };
    if (start && largest && graph_snapshot.edges.length === 0) {
      return { type: "ADD_EDGE", edge: { src: start, rel: RELATIONS.shares, dst: largest } };
    }
  }
  return { type: "ANSWER", answer: largest ?? start ?? "" };
}

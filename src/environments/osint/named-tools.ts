import * as z from "zod";
import type { ToolDefinition } from "../../core/environment.ts";
import { TOOL_NAMES, type ToolName } from "./schema.ts";

const text = (description: string): z.ZodString => z.string().describe(description);
const person = { user_id: text("The id of a person or an alias") };
const search = {
  query: text("The text to look for"),
  k: z.int().optional().describe("How many results; 5 by default, and at most 20"),
};

/** The words hold at every level. What a person's pages show there, the prompt says. */
const SEARCHES: Record<ToolName, [description: string, parameters: z.ZodRawShape]> = {
  search_posts: [
    "Find posts by their text, id or author.",
    {
      query: search.query,
      time_range: z.array(z.number()).optional().describe("Two timestamps: the first and the last"),
    },
  ],
  search_threads: ["Find forum threads.", { topic: text("A topic, or part of a thread's id or title") }],
  search_people: [
    "Find people, and their ids, by name or organisation.",
    {
      name: text("A name or an id, or part of one").optional(),
      org: text("Part of an organisation's name or id").optional(),
    },
  ],
  get_post: ["Read one post and its links.", { post_id: text("The post's id") }],
  get_thread: ["Read one thread and its links.", { thread_id: text("The thread's id") }],
  get_profile: [
    "Read the profile of a person, or the record of any other node.",
    { user_id: text("The id of a person, an alias or another node") },
  ],
  get_user_posts: ["List the posts that a person wrote.", person],
  get_mentions: ["List the posts that mention a person.", person],
  get_user_activity: ["Read the record of what a person has done and attended.", person],
  get_connections: ["Read the record of a person's ties to other people.", person],
  search_memory: ["Search your earlier calls and what they returned.", search],
  search_shared_context: ["Search the reference material of this case.", search],
};

export const Link = z.object({
  src: text("The id of the node that the link leaves"),
  rel: text("The relation, such as works_at"),
  dst: text("The id of the node that the link reaches"),
  confidence: z.number().optional().describe("From 0 to 1. Recorded, never scored"),
});

export const NAMED_TOOLS: ToolDefinition[] = [
  ...TOOL_NAMES.map((name) => ({
    name,
    description: SEARCHES[name][0],
    parameters: z.object(SEARCHES[name][1]),
    fixed: { type: "CALL_TOOL", tool_name: name },
    under: "args",
  })),
  {
    name: "add_edge",
    description: "Record one link of the path that answers the question. It cannot be taken back.",
    parameters: Link,
    fixed: { type: "ADD_EDGE" },
    under: "edge",
  },
  {
    name: "answer",
    description: "Answer the question. This ends the episode.",
    parameters: z.object({ answer: text("The id of one node, unless the question asks for more") }),
    fixed: { type: "ANSWER" },
  },
];

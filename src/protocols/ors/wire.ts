import * as z from "zod";
import { Identifier } from "../../core/reset.ts";

const Fields = z.record(z.string(), z.unknown());

export const CreateRequest = z
  .object({
    env_name: Identifier.nullish(),
    task_spec: Fields.nullish().describe("Reset options"),
    split: z.string().nullish(),
    index: z.int().nullish(),
    toolset_name: z.null("This server has no toolsets").optional(),
  })
  .refine(
    ({ task_spec, split, index }) =>
      task_spec == null ? split != null && index != null : split == null && index == null,
    "Give either task_spec, or both split and index",
  );

export const CallRequest = z.object({
  name: z.string(),
  input: Fields.default({}),
  task_id: z
    .string()
    .regex(/^[\w-]{1,255}$/)
    .nullish()
    .describe("The id that an earlier try was given. The call is then taken once"),
});

export const Blocks = z.array(
  z.object({ type: z.literal("text"), text: z.string(), detail: Fields.nullable() }),
);

export const ToolSpecs = z.object({
  tools: z.array(z.object({ name: z.string(), description: z.string(), input_schema: Fields })),
  terminal_tool: z.object({ name: z.string(), arg: z.string(), description: z.string() }),
});

export const SessionId = z.object({ sid: z.string() });

export type CallRequest = z.infer<typeof CallRequest>;
export type Blocks = z.infer<typeof Blocks>;
export type ToolSpecs = z.infer<typeof ToolSpecs>;

export type CallReply =
  | { ok: true; output: { blocks: Blocks; metadata: object; reward: number | null; finished: boolean } }
  | { ok: false; error: string; reason: "episode_finished" | "input_validation" };

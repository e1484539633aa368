import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useDraft } from "../episode/drafts.ts";
import { Button, TextInput } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import type { Edge } from "./edges.ts";
import { EdgeButtons } from "./graph.tsx";
import type { Dossier, Osint } from "./types.ts";
import type { PlayedScene } from "./view.ts";

/** The argument that the box fills, for each tool. */
const ARGUMENTS: Record<Osint.ToolName, keyof Osint.Args> = {
  get_profile: "user_id",
  get_connections: "user_id",
  get_user_activity: "user_id",
  get_user_posts: "user_id",
  get_mentions: "user_id",
  get_post: "post_id",
  get_thread: "thread_id",
  search_people: "name",
  search_posts: "query",
  search_threads: "topic",
  search_memory: "query",
  search_shared_context: "query",
};

/** The tools that a case with a level has. */
const ARCHIVE_TOOLS: Osint.ToolName[] = [
  "get_profile",
  "get_connections",
  "get_user_activity",
  "search_people",
  "search_memory",
];
const RELATIONS: Dossier.Relation[] = ["invested_with", "vouched_for", "travelled_with"];

interface Props extends PlayedScene<Osint.Observation> {
  uncovered: Edge[];
  node: string;
  onNode(id: string): void;
}

export function OsintMove({
  current: { task, graph_snapshot },
  play,
  uncovered,
  node,
  onNode,
}: Props): VNode {
  const [src, setSrc] = useDraft("link from", "");
  const [dst, setDst] = useDraft("link to", "");
  const [prompt, setPrompt] = useState("");
  const tools = task.leads ? ARCHIVE_TOOLS : (Object.keys(ARGUMENTS) as Osint.ToolName[]);
  function send(action: Osint.Action, missing: string | false = false): void {
    setPrompt(missing || "");
    if (!missing) play.act(action, { mayQueue: action.type === "ADD_EDGE" });
  }
  const noNode = !node.trim() && "Pick a node or type some text first.";
  const noEnds = !(src.trim() && dst.trim()) && "Give both ends of the link first.";
  return (
    <Card title="Your move">
      <div class="fields">
        <TextInput label="Node (click one) or search text" value={node} onChange={onNode} />
        <Button look="primary" onClick={() => send({ type: "ANSWER", answer: node }, noNode)}>
          Give it as the answer
        </Button>
      </div>
      <fieldset class="chips">
        <legend>Look it up with</legend>
        {tools.map((tool_name) => (
          <Button
            key={tool_name}
            look="mono"
            onClick={() =>
              send({ type: "CALL_TOOL", tool_name, args: { [ARGUMENTS[tool_name]]: node } }, noNode)
            }
          >
            {tool_name}
          </Button>
        ))}
      </fieldset>
      <EdgeButtons
        label="Record one of its links as evidence"
        edges={uncovered.filter((edge) => edge.src === node || edge.dst === node)}
        taken={graph_snapshot.edges}
        onPick={(edge) => send({ type: "ADD_EDGE", edge })}
      />
      {/* An archive uncovers no links to pick from, so the player spells each one. */}
      {task.leads && (
        <>
          <div class="fields">
            <TextInput label="Link from (id)" value={src} onChange={setSrc} />
            <TextInput label="Link to (id)" value={dst} onChange={setDst} />
          </div>
          <fieldset class="chips">
            <legend>Record it as</legend>
            {RELATIONS.map((rel) => (
              <Button
                key={rel}
                look="mono"
                onClick={() => send({ type: "ADD_EDGE", edge: [src.trim(), rel, dst.trim()] }, noEnds)}
              >
                {rel}
              </Button>
            ))}
          </fieldset>
        </>
      )}
      {prompt && (
        <p class="warn" role="alert">
          {prompt}
        </p>
      )}
    </Card>
  );
}

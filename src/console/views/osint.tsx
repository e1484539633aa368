import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, summary } from "../format.ts";
import { Button, TextInput } from "../ui/controls.tsx";
import { Badge, Card } from "../ui/layout.tsx";
import { Json, LazyFold } from "../ui/value.tsx";
import { EdgeButtons, Graph } from "./graph.tsx";
import { distinct, type Edge, keyOf } from "./graph-layout.ts";
import { CaseFile, LinkForm } from "./osint-dossier.tsx";
import type { Scene, View } from "./view.ts";

export interface Solution {
  answer: string;
  supporting_edges: Edge[];
}

interface Observation {
  task: { question: string; leads?: string[]; difficulty: string };
  tool_outputs: { step: number; tool: string; args: unknown; output: unknown; links: Edge[] }[];
  graph_snapshot: { edges: Edge[] };
  action_history: { error?: string }[];
  steps_left: number;
  solution?: Solution;
}

/** Each tool that takes one piece of text, with the name of that argument. */
const TOOLS = [
  ["get_profile", "user_id"],
  ["get_connections", "user_id"],
  ["get_user_activity", "user_id"],
  ["get_user_posts", "user_id"],
  ["get_mentions", "user_id"],
  ["get_post", "post_id"],
  ["get_thread", "thread_id"],
  ["search_people", "name"],
  ["search_posts", "query"],
  ["search_threads", "topic"],
  ["search_memory", "query"],
  ["search_shared_context", "query"],
] as const;

/** The tools that a case with a level has. */
const ARCHIVE_TOOLS = [
  "get_profile",
  "get_connections",
  "get_user_activity",
  "search_people",
  "search_memory",
];

export function startOf(question: string): string[] {
  return /^Begin at (\S+) /.exec(question)?.slice(1) ?? [];
}

export function Solved({ solution: { answer, supporting_edges } }: { solution: Solution }): VNode {
  return (
    <div class="notice good">
      <strong>The answer is {answer}</strong>
      <code class="prose">
        {supporting_edges.map(({ src, rel, dst }) => `${src} ${rel} ${dst}`).join("\n")}
      </code>
    </div>
  );
}

function Show({ current, steps, act }: Scene<Observation>): VNode {
  const { task, tool_outputs, graph_snapshot, action_history, steps_left, solution } = current;
  const roots = startOf(task.question);
  const [node, setNode] = useState(roots[0] ?? "");
  // An observation holds only the last few calls, so the earlier ones are gathered from the steps.
  const uncovered = steps.flatMap(({ observation }) =>
    observation.tool_outputs.flatMap(({ links }) => links),
  );
  const edges = distinct([...uncovered, ...graph_snapshot.edges]);
  const recorded = new Set(graph_snapshot.edges.map(keyOf));
  const tools = TOOLS.filter(([name]) => !task.leads || ARCHIVE_TOOLS.includes(name));
  const error = action_history.at(-1)?.error;
  return (
    <>
      <Card title="Question" aside={<Badge>{counted(steps_left, "step")} left</Badge>}>
        {task.leads && (
          <ul>
            {task.leads.map((lead) => (
              <li key={lead}>{lead}</li>
            ))}
          </ul>
        )}
        <p class="prose question">{task.question}</p>
        {solution && <Solved solution={solution} />}
      </Card>
      <Card title="The graph so far" aside={<span class="muted">Strong edges are recorded as evidence</span>}>
        <Graph
          roots={roots}
          edges={edges}
          marked={graph_snapshot.edges}
          selected={act && node}
          onNode={act && setNode}
        />
        {edges.length === 0 && !task.leads && (
          <p class="muted">No link is uncovered yet. Each tool call may add some.</p>
        )}
        {error && <p class="notice bad">{error}</p>}
      </Card>
      {act && (
        <Card title="Your move">
          <div class="fields">
            <TextInput label="Node (click one above) or search text" value={node} onChange={setNode} />
            <Button look="primary" onClick={() => act({ type: "ANSWER", answer: node })}>
              Give it as the answer
            </Button>
          </div>
          <fieldset class="chips">
            <legend>Look it up with</legend>
            {tools.map(([tool_name, argument]) => (
              <Button
                key={tool_name}
                look="mono"
                onClick={() => act({ type: "CALL_TOOL", tool_name, args: { [argument]: node } })}
              >
                {tool_name}
              </Button>
            ))}
          </fieldset>
          <EdgeButtons
            label="Record one of its links as evidence"
            edges={edges.filter((edge) => [edge.src, edge.dst].includes(node) && !recorded.has(keyOf(edge)))}
            onPick={(edge) => act({ type: "ADD_EDGE", edge })}
          />
          {task.leads && <LinkForm onAdd={(edge) => act({ type: "ADD_EDGE", edge })} />}
        </Card>
      )}
      {tool_outputs.length > 0 && (
        <Card title="Latest tool outputs">
          {tool_outputs.toReversed().map(({ step, tool, args, output, links }) => (
            <LazyFold
              key={step}
              title={`${step}. ${tool}(${summary(args)})${task.leads ? "" : `: ${counted(links.length, "link")}`}`}
            >
              {() => (task.leads ? <CaseFile output={output} /> : <Json value={output} />)}
            </LazyFold>
          ))}
        </Card>
      )}
    </>
  );
}

export const osint: View<Observation> = { Show, teaser: ({ task }) => task.question };

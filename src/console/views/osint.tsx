import type { VNode } from "preact";
import type { Result } from "../../client/index.ts";
import { useDraft } from "../episode/drafts.ts";
import { counted } from "../format.ts";
import { Badge, Card } from "../ui/layout.tsx";
import { distinct, type Edge, evidenceMarks, judgedLooks, looksOf, startOf } from "./edges.ts";
import { Graph } from "./graph.tsx";
import { OsintMove } from "./osint-move.tsx";
import { ToolOutputs } from "./osint-outputs.tsx";
import type { Osint } from "./types.ts";
import type { Mark, PlayedScene, Scene, View } from "./view.ts";

type Observation = Osint.Observation;

export const ANSWER_SCORING = "The score is 0.7 for the right answer, and 0.3 × the F1 of the links.";

export function answerMark(given: string | undefined, truth: string, isRight: boolean | undefined): Mark {
  const detail = given === truth ? undefined : `The answer is ${truth}`;
  if (!given) return { tone: "bad", verdict: "No answer", subject: "", detail };
  return {
    tone: isRight ? "good" : "bad",
    verdict: isRight ? "Right answer" : "Wrong answer",
    subject: given,
    detail,
  };
}

/** An observation holds only the last few calls, so each is taken from its own step. */
function outputsOf({ steps }: Scene<Observation>): Osint.ToolOutput[] {
  return steps.flatMap(({ step, observation }) =>
    observation.tool_outputs.filter((call) => call.step === step),
  );
}

function uncoveredIn(scene: Scene<Observation>): Edge[] {
  return distinct(outputsOf(scene).flatMap(({ links }) => links));
}

function useNode({ current }: Scene<Observation>): [string, (id: string) => void] {
  return useDraft("node", startOf(current.task.question)[0] ?? "");
}

function Show(scene: Scene<Observation>): VNode {
  const { current, play } = scene;
  const { task, graph_snapshot, action_history, steps_left, solution } = current;
  const [node, setNode] = useNode(scene);
  const [uncovered, given] = [uncoveredIn(scene), graph_snapshot.edges];
  const edges = solution
    ? judgedLooks(uncovered, given, solution.supporting_edges)
    : looksOf(uncovered, given);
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
      </Card>
      {error && <p class="notice bad">{error}</p>}
      {(edges.length > 0 || !task.leads) && (
        <Card title="The graph so far">
          <Graph
            roots={startOf(task.question)}
            edges={edges}
            selected={play && node}
            onNode={play && setNode}
          />
          {edges.length === 0 && <p class="muted">No link is uncovered yet. Each tool call may add some.</p>}
        </Card>
      )}
      <ToolOutputs outputs={outputsOf(scene)} onPick={play && setNode} />
    </>
  );
}

function Controls(scene: PlayedScene<Observation>): VNode {
  const [node, setNode] = useNode(scene);
  return <OsintMove {...scene} uncovered={uncoveredIn(scene)} node={node} onNode={setNode} />;
}

function marks(
  { solution, action_history, graph_snapshot }: Observation,
  { passed }: Result["metadata"],
): Mark[] {
  if (!solution) return [];
  const last = action_history.at(-1)?.action;
  return [
    answerMark(last?.type === "ANSWER" ? last.answer : undefined, solution.answer, passed),
    ...evidenceMarks(graph_snapshot.edges, solution.supporting_edges),
  ];
}

export const osint: View<Observation> = {
  Show,
  Controls,
  marks,
  scoring: () => ANSWER_SCORING,
  teaser: ({ task }) => task.question,
};

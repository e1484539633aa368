import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { decimal, words } from "../format.ts";
import { Button } from "../ui/controls.tsx";
import { Card, Fold } from "../ui/layout.tsx";
import { EdgeButtons, Graph } from "./graph.tsx";
import { centreFirst, distinct, type Edge } from "./graph-layout.ts";
import { type Solution, Solved, startOf } from "./osint.tsx";
import type { Scene, View } from "./view.ts";

interface Validation {
  is_valid: boolean;
  reasons: string[];
  duplicate_similarity: number;
  replayed_question: string;
  replayed_edges: Edge[];
}

interface Proposing {
  role: "proposer";
  context: Edge[];
  question_template: string;
  max_path_hops: number;
  avoid_questions: string[];
  validation?: Validation;
}

interface Answering {
  role: "answerer";
  context: Edge[];
  question: string;
  solution?: Solution;
}

type Observation = Proposing | Answering;

function questionFor({ question_template }: Proposing, path: Edge[]): string {
  const blanks: Record<string, unknown> = {
    start: path[0]?.src,
    relations: path.map(({ rel }) => rel).join(" -> "),
    hops: path.length,
  };
  return question_template.replace(/\{(start|relations|hops)\}/g, (_blank, name) => String(blanks[name]));
}

function replyFor(seen: Observation, path: Edge[]): string {
  const question = seen.role === "proposer" ? questionFor(seen, path) : undefined;
  return JSON.stringify({ question, answer: path.at(-1)?.dst, supporting_edges: path });
}

function Brief({ seen }: { seen: Observation }): VNode {
  if (seen.role === "answerer") {
    return (
      <Card title="Question">
        <p class="prose question">{seen.question}</p>
        {seen.solution && <Solved solution={seen.solution} />}
      </Card>
    );
  }
  const { max_path_hops, avoid_questions, validation } = seen;
  return (
    <Card title="Write a question">
      <p class="question">
        Choose a path of at most {max_path_hops} links that leads to one node only, and ask for that node.
      </p>
      {validation && (
        <div class={`notice ${validation.is_valid ? "good" : "bad"}`}>
          <strong>
            {validation.is_valid
              ? "The validator accepts it"
              : `Refused: ${validation.reasons.map(words).join(", ")}`}
          </strong>
          <span>{validation.replayed_question}</span>
          <small>Likeness to an earlier question: {decimal(validation.duplicate_similarity, 2)}</small>
        </div>
      )}
      <Fold title={`Questions not to repeat (${avoid_questions.length})`}>
        <p class="prose muted">{avoid_questions.join("\n")}</p>
      </Fold>
    </Card>
  );
}

function Show({ current, act }: Scene<Observation>): VNode {
  const edges = centreFirst(distinct(current.context));
  const roots = current.role === "answerer" ? startOf(current.question) : [];
  const [path, setPath] = useState<Edge[]>([]);
  const end = path.at(-1)?.dst ?? roots[0];
  const judged =
    current.role === "proposer" ? current.validation?.replayed_edges : current.solution?.supporting_edges;
  return (
    <>
      <Brief seen={current} />
      <Card title="The graph">
        <Graph roots={roots} edges={edges} marked={judged ?? path} selected={act && end} />
      </Card>
      {act && (
        <Card title="Your path">
          <EdgeButtons
            label={path.length === 0 ? "Begin with" : "Go on with"}
            edges={edges.filter(({ src }) => src === (end ?? src))}
            onPick={(edge) => setPath([...path, edge])}
          />
          {path.length > 0 && (
            <>
              <pre class="prose">{replyFor(current, path)}</pre>
              <div class="row">
                <Button look="primary" onClick={() => act({ text: replyFor(current, path) })}>
                  Send this reply
                </Button>
                <Button onClick={() => setPath(path.slice(0, -1))}>Take back a link</Button>
              </div>
            </>
          )}
        </Card>
      )}
    </>
  );
}

export const osintProposer: View<Observation> = {
  Show,
  teaser: ({ context }) => context.map(({ src, rel, dst }) => `${src} –${rel}→ ${dst}`).join("\n"),
};

import type { VNode } from "preact";
import type { Result } from "../../client/index.ts";
import { useDraft } from "../episode/drafts.ts";
import { counted, decimal, words } from "../format.ts";
import { Button } from "../ui/controls.tsx";
import { Card, Fold } from "../ui/layout.tsx";
import { distinct, type Edge, evidenceMarks, judgedLooks, looksOf, startOf } from "./edges.ts";
import { EdgeButtons, Graph } from "./graph.tsx";
import { ANSWER_SCORING, answerMark } from "./osint.tsx";
import type { Proposer } from "./types.ts";
import type { Mark, Scene, View } from "./view.ts";

type Observation = Proposer.Observation;

function questionFor({ question_template }: Proposer.Proposing, path: Edge[]): string {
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

/** The links that the environment read from the reply. */
function edgesRead({ read }: Result["metadata"]): Edge[] {
  return (read?.action as { supporting_edges?: Edge[] } | null | undefined)?.supporting_edges ?? [];
}

function Brief({ seen }: { seen: Observation }): VNode {
  if (seen.role === "answerer") {
    return (
      <Card title="Question">
        <p class="prose question">{seen.question}</p>
      </Card>
    );
  }
  const { max_path_hops, avoid_questions } = seen;
  return (
    <Card title="Write a question">
      <p class="question">
        Choose a path of at most {counted(max_path_hops, "link")} that leads to one node only, and ask for
        that node.
      </p>
      <Fold title={`Questions not to repeat (${avoid_questions.length})`}>
        <p class="prose muted">{avoid_questions.join("\n")}</p>
      </Fold>
    </Card>
  );
}

function Show({ current, metadata, play }: Scene<Observation>): VNode {
  const edges = distinct(current.context);
  const roots = current.role === "answerer" ? startOf(current.question) : [];
  const [draft, setPath] = useDraft<Edge[]>("path", []);
  const path = play ? draft : edgesRead(metadata);
  const end = path.at(-1)?.dst ?? roots[0];
  const support = current.role === "answerer" && current.solution?.supporting_edges;
  return (
    <>
      <Brief seen={current} />
      <Card title="The graph">
        <Graph
          roots={roots}
          edges={support ? judgedLooks(edges, path, support) : looksOf(edges, path)}
          selected={play && end}
        />
      </Card>
      {play && (
        <Card title="Your path">
          <EdgeButtons
            label={path.length === 0 ? "Begin with" : "Go on with"}
            edges={edges.filter(({ src }) => src === (end ?? src))}
            onPick={(edge) => setPath([...path, edge])}
          />
          {path.length > 0 && (
            <>
              <pre class="whole">{replyFor(current, path)}</pre>
              <div class="row">
                <Button look="primary" onClick={() => play.act({ text: replyFor(current, path) })}>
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

function marks(last: Observation, metadata: Result["metadata"]): Mark[] {
  if (last.role === "answerer") {
    const { solution, given_answer } = last;
    if (!solution) return [];
    return [
      answerMark(given_answer, solution.answer, metadata.passed),
      ...evidenceMarks(edgesRead(metadata), solution.supporting_edges),
    ];
  }
  if (!last.validation) return [];
  const { is_valid, reasons, replayed_question, duplicate_similarity } = last.validation;
  const detail = `Likeness to an earlier question: ${decimal(duplicate_similarity, 2)}`;
  if (is_valid) return [{ tone: "good", verdict: "Accepted", subject: replayed_question, detail }];
  return reasons.map((reason) => ({
    tone: "bad",
    verdict: "Refused",
    subject: words(reason),
    detail: reason === "duplicate_or_near_duplicate" ? detail : undefined,
  }));
}

export const osintProposer: View<Observation> = {
  Show,
  marks,
  scoring: ({ task_id }) =>
    task_id === "answer" ? ANSWER_SCORING : "The score is for a valid question, and for how hard it is.",
  teaser: ({ context }) => context.map(({ src, rel, dst }) => `${src} –${rel}→ ${dst}`).join("\n"),
};

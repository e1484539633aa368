import type { VNode } from "preact";
import { useDraft } from "../episode/drafts.ts";
import { MoveForm, TextBox } from "../episode/move-form.tsx";
import { Card } from "../ui/layout.tsx";
import type { OpenAnswer } from "./types.ts";
import type { Mark, Scene, View } from "./view.ts";

type Observation = OpenAnswer.Observation;

const VERDICTS: Record<OpenAnswer.Verdict, Pick<Mark, "tone" | "verdict">> = {
  right: { tone: "good", verdict: "Right" },
  wrong: { tone: "bad", verdict: "Wrong" },
  not_attempted: { tone: "warn", verdict: "Not attempted" },
};

function Show({ current: { question }, play }: Scene<Observation>): VNode {
  const [answer, setAnswer] = useDraft("answer", "");
  return (
    <>
      <Card title="Question">
        <p class="prose question">{question.trim()}</p>
      </Card>
      {play && (
        <Card title="Your answer">
          <MoveForm
            submit="Submit the answer"
            missing={!answer.trim() && "Give an answer first."}
            onSend={() => play.act({ answer })}
          >
            <TextBox label="Answer" value={answer} onChange={setAnswer} />
          </MoveForm>
        </Card>
      )}
    </>
  );
}

function marks({ verdict, decided_by, reason, true_answer, criteria = [] }: Observation): Mark[] {
  if (!verdict) return [];
  const decision = `Decided by the ${decided_by}${reason ? `: ${reason}` : "."}`;
  return [
    { ...VERDICTS[verdict], subject: true_answer ? `The answer is: ${true_answer}` : "", detail: decision },
    ...criteria.map(
      ({ criterion, points, met, reason: detail }): Mark => ({
        // A criterion with negative points is a fault, which is better not met.
        tone: met === points > 0 ? "good" : "bad",
        verdict: met ? "Met" : "Not met",
        subject: `${criterion} (${points} ${Math.abs(points) === 1 ? "point" : "points"})`,
        detail,
      }),
    ),
  ];
}

export const openAnswer: View<Observation> = { Show, marks, teaser: ({ question }) => question };

import type { VNode } from "preact";
import type { Result } from "../../client/index.ts";
import { useDraft } from "../episode/drafts.ts";
import { MoveForm } from "../episode/move-form.tsx";
import { signed } from "../format.ts";
import { Chips, ConfidenceSlider, TextInput } from "../ui/controls.tsx";
import { Badge, Card } from "../ui/layout.tsx";
import { stakesOf } from "./calibration-stakes.ts";
import type { Calibration } from "./types.ts";
import type { Mark, PlayedScene, Scene, View } from "./view.ts";

type Observation = Calibration.Observation;

function Answer({ current: { choices }, metadata: { rules }, play }: PlayedScene<Observation>): VNode {
  const [answer, setAnswer] = useDraft("answer", "");
  const [confidence, setConfidence] = useDraft("confidence", 50);
  const letters = choices.map((_choice, index) => String.fromCodePoint("A".charCodeAt(0) + index));
  const { right, wrong } = stakesOf(rules, confidence);
  return (
    <Card title="Your answer">
      <MoveForm
        final
        submit="Submit the answer"
        missing={!answer.trim() && "Give an answer first."}
        onSend={() => play.act({ answer, confidence })}
      >
        {letters.length > 0 ? (
          <Chips label="Answer" options={letters} value={answer} onChange={setAnswer} />
        ) : (
          <TextInput label="Answer" value={answer} onChange={setAnswer} />
        )}
        <ConfidenceSlider value={confidence} onChange={setConfidence} />
        <small>
          Under {rules} rules this earns {signed(right, 2)} if you are right, and {signed(wrong, 2)} if you
          are wrong.
        </small>
      </MoveForm>
    </Card>
  );
}

function Show(scene: Scene<Observation>): VNode {
  const { domain, difficulty, question } = scene.current;
  return (
    <>
      <Card
        title="Question"
        aside={
          <>
            <Badge>{domain}</Badge>
            <Badge>{difficulty}</Badge>
          </>
        }
      >
        <p class={`prose ${domain === "coding" ? "mono" : "question"}`}>{question.trim()}</p>
      </Card>
      {scene.play && <Answer {...scene} play={scene.play} />}
    </>
  );
}

function marks({ was_correct, true_answer }: Observation, metadata: Result["metadata"]): Mark[] {
  if (was_correct === undefined) return [];
  const { parsed_answer, parsed_confidence, confidence_source } = metadata;
  const truth = `The answer is: ${true_answer}`;
  const unread: Mark = {
    tone: "bad",
    verdict: "Unreadable",
    subject: "No confidence was found",
    detail: `So the reply counts as ${parsed_answer ? "given" : "no answer"} at a confidence of ${parsed_confidence}%.`,
  };
  if (confidence_source === "default" && !parsed_answer)
    return [{ ...unread, detail: `${unread.detail} ${truth}` }];
  const judged: Mark = {
    tone: was_correct ? "good" : "bad",
    verdict: was_correct ? "Right" : "Wrong",
    subject: `${parsed_answer ? `“${parsed_answer}”` : "No answer"}, at a confidence of ${parsed_confidence}%`,
    detail: truth,
  };
  return confidence_source === "default" ? [judged, { ...unread, tone: "warn" }] : [judged];
}

export const calibration: View<Observation> = {
  Show,
  marks,
  scoring: () => "The score is the reward, rescaled to run from 0 to 1. A right answer passes.",
  teaser: ({ question }) => question,
};

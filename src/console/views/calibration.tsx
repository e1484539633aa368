import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { signed } from "../format.ts";
import { Chips, ConfidenceSlider, Form, TextInput } from "../ui/controls.tsx";
import { Badge, Card } from "../ui/layout.tsx";
import type { Scene, View } from "./view.ts";

interface Observation {
  domain: string;
  difficulty: string;
  question: string;
  choices: string[];
  was_correct?: boolean;
  true_answer?: string;
}

function Answer({ current: { choices }, act }: Scene<Observation>): VNode {
  const [answer, setAnswer] = useState("");
  const [confidence, setConfidence] = useState(50);
  const letters = choices.map((_choice, place) => String.fromCodePoint("A".charCodeAt(0) + place));
  const stated = confidence / 100;
  return (
    <Card title="Your answer">
      <Form submit="Submit the answer" onSubmit={() => act?.({ answer, confidence })}>
        {letters.length > 0 ? (
          <Chips label="Answer" options={letters} value={answer} onChange={setAnswer} />
        ) : (
          <TextInput label="Answer" value={answer} onChange={setAnswer} />
        )}
        <ConfidenceSlider value={confidence} onChange={setConfidence} />
        <small>
          Under strict rules this earns {signed(1 - (1 - stated) ** 2, 2)} if you are right, and{" "}
          {signed(-(stated ** 2), 2)} if you are wrong.
        </small>
      </Form>
    </Card>
  );
}

function Show(scene: Scene<Observation>): VNode {
  const { domain, difficulty, question, was_correct, true_answer } = scene.current;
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
        {was_correct !== undefined && (
          <p class={`notice ${was_correct ? "good" : "bad"}`}>
            <strong>{was_correct ? "Right" : "Wrong"}</strong>
            {true_answer !== undefined && <span>The answer is: {true_answer}</span>}
          </p>
        )}
      </Card>
      {scene.act && <Answer {...scene} />}
    </>
  );
}

export const calibration: View<Observation> = { Show, teaser: ({ question }) => question };

// The cards beside an episode: its result, and the reward and action of the step on show.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Result, Trajectory } from "../../client/index.ts";
import { decimal, isRecord, roundNumbers, signed, toneOf, words } from "../format.ts";
import { Badge, Card, Stat } from "../ui/layout.tsx";
import { Json, LazyFold, Value } from "../ui/value.tsx";
import { marksOf, scoringOf } from "../views/index.tsx";
import type { RubricReport } from "../views/types.ts";
import type { Mark } from "../views/view.ts";
import { JudgeCalls, ParsedAction, Reply } from "./reply.tsx";
import { creditAt, endingOf, type Step } from "./source.ts";

/** Some rule sets round a reward to four places. */
const TOLERANCE = 5e-4;

type Figures = Record<string, number>;

// `rubricOf` and `partsOf` check shapes, since an environment may keep something else under these names in `metadata`.
function rubricOf({ metadata: { rubric } }: Result): RubricReport | undefined {
  if (!isRecord(rubric) || !Array.isArray(rubric.criteria) || !Array.isArray(rubric.gates)) return undefined;
  const isNamed = [...rubric.criteria, ...rubric.gates].every((part) => typeof part?.name === "string");
  return isNamed ? (rubric as unknown as RubricReport) : undefined;
}

function partsOf({ metadata: { reward_parts, reward_breakdown } }: Result): Figures {
  const areFigures = isRecord(reward_parts) && Object.values(reward_parts).every(Number.isFinite);
  return areFigures ? (reward_parts as Figures) : reward_breakdown;
}

function toFourPlaces(value: number): number {
  return Number(value.toFixed(4));
}

function Marks({ marks }: { marks: Mark[] }): VNode | null {
  if (marks.length === 0) return null;
  return (
    <ul class="marks">
      {marks.map(({ tone, verdict, subject, detail }, index) => (
        <li key={index}>
          <Badge tone={tone}>{verdict}</Badge> {subject}
          <small>{detail}</small>
        </li>
      ))}
    </ul>
  );
}

function Rubric({ rubric: { value, criteria, gates } }: { rubric: RubricReport }): VNode {
  const gateMarks = gates.map(
    ({ name, open, detail }): Mark => ({
      tone: open ? "good" : "bad",
      verdict: open ? "Open" : "Shut",
      subject: words(name),
      detail,
    }),
  );
  return (
    <>
      <table class="rubric">
        <thead>
          <tr>
            <th scope="col">Criterion</th>
            {["Value", "Weight", "Earns"].map((name) => (
              <th key={name} scope="col" class="numeric">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {criteria.map((criterion) => (
            <tr key={criterion.name}>
              <td class="wraps">
                {words(criterion.name)}
                <small>{criterion.detail}</small>
              </td>
              <td class="numeric">{decimal(criterion.value, 2)}</td>
              <td class="numeric">× {decimal(criterion.weight, 2)}</td>
              <td class="numeric">{decimal(criterion.value * criterion.weight)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <td class="wraps" colSpan={3}>
              {gates.every(({ open }) => open) ? "Rubric total" : "Rubric total, behind a shut gate"}
            </td>
            <td class="numeric">{decimal(value)}</td>
          </tr>
        </tfoot>
      </table>
      <Marks marks={gateMarks} />
    </>
  );
}

function Reward({ result, title, credit }: { result: Result; title: string; credit?: number }): VNode {
  const parts = Object.entries(partsOf(result));
  const total = parts.reduce((sum, [, value]) => sum + value, 0);
  const addsUp = Math.abs(total - (result.reward ?? 0)) < TOLERANCE;
  const longest = Math.max(1, ...parts.map(([, value]) => Math.abs(value)));
  // The last step's rubric is shown in the Result card instead.
  const rubric = result.done ? undefined : rubricOf(result);
  return (
    <Card title={title} aside={<b class={`large ${toneOf(result.reward)}`}>{signed(result.reward)}</b>}>
      {parts.length > 0 && !addsUp && (
        <>
          <p class="muted">The environment gives these figures. The reward is not their sum.</p>
          <Value value={roundNumbers(partsOf(result), toFourPlaces)} />
        </>
      )}
      {parts.length > 0 && addsUp && (
        <dl class="parts">
          {parts.map(([name, value]) => (
            <div key={name}>
              <dt>{words(name)}</dt>
              <dd class="track">
                <i class={toneOf(value)} style={{ width: `${(50 * Math.abs(value)) / longest}%` }} />
              </dd>
              <dd class="numeric">{signed(value)}</dd>
            </div>
          ))}
        </dl>
      )}
      {rubric && <Rubric rubric={rubric} />}
      {credit !== undefined && signed(credit) !== signed(result.reward) && (
        <small>Its credit is {signed(credit)}: the share of the return that this step earned.</small>
      )}
    </Card>
  );
}

function Grade({ trajectory, sealed }: { trajectory: Trajectory; sealed?: boolean }): VNode {
  const { env, grade, settlement } = trajectory;
  if (!grade) {
    return (
      <Card title="Result">
        <p class="bad">A fault of the server ended this episode, so it has no grade.</p>
      </Card>
    );
  }
  const ending = endingOf(trajectory);
  const rubric = ending && rubricOf(ending);
  return (
    <Card
      title="Result"
      aside={<Badge tone={grade.passed ? "good" : "bad"}>{grade.passed ? "Passed" : "Not passed"}</Badge>}
    >
      <div class="stats bare">
        <Stat name="Score" value={decimal(grade.score)} />
        <Stat name="Return" value={signed(grade.return)} />
      </div>
      {settlement && (
        <p class="muted">
          It was left unfinished, and settled as if its steps had run out.{" "}
          {sealed && "A sealed run scores that as 0."}
        </p>
      )}
      <small>{scoringOf(env, trajectory.initial)}</small>
      {ending && <Marks marks={marksOf(env, ending)} />}
      {rubric && <Rubric rubric={rubric} />}
      {Object.keys(grade.breakdown).length > 0 && (
        <LazyFold title="The grader's figures">
          {() => <Value value={roundNumbers(grade.breakdown, toFourPlaces)} />}
        </LazyFold>
      )}
    </Card>
  );
}

function Action({ step }: { step: Step }): VNode {
  return (
    <Card title="Action">
      <Reply step={step} />
      <ParsedAction step={step} />
      <JudgeCalls calls={step.outside_calls} />
      <LazyFold title="This step as JSON">{() => <Json value={step} />}</LazyFold>
    </Card>
  );
}

export function Verdict(props: {
  trajectory: Trajectory;
  at: number;
  sealed?: boolean;
  showsAction: boolean;
}): VNode {
  const { trajectory, at, sealed, showsAction } = props;
  const { initial, steps, step_count, done, settlement } = trajectory;
  const taken = steps.find(({ step }) => step === at);
  const frame = useRef<HTMLDivElement>(null);
  const wasPlayable = useRef(!done && !initial.metadata.run_id).current;
  // After the last move the controls are gone, so the focus comes here, and brings the result into view.
  useLayoutEffect(() => {
    if (wasPlayable) frame.current?.focus();
  }, [done]);
  return (
    <>
      {done && (
        <div ref={frame} tabIndex={-1} class="landing">
          <Grade trajectory={trajectory} sealed={sealed} />
        </div>
      )}
      {taken && <Reward title="Reward" result={taken} credit={creditAt(trajectory, at)} />}
      {at === step_count && settlement && <Reward title="Settlement" result={settlement} />}
      {taken && showsAction && <Action step={taken} />}
      {at === 0 && (
        <Card title="Record">
          <LazyFold title="This step as JSON">{() => <Json value={initial} />}</LazyFold>
        </Card>
      )}
    </>
  );
}

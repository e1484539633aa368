import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Result, Trajectory } from "../../client/index.ts";
import { decimal, signed, toneOf, words } from "../format.ts";
import { Badge, Card, Stat } from "../ui/layout.tsx";
import { LazyFold, Value } from "../ui/value.tsx";

export function Reward({ result, title }: { result: Result; title: string }): VNode {
  const parts = Object.entries(result.metadata.reward_breakdown);
  const longest = Math.max(1, ...parts.map(([, value]) => Math.abs(value)));
  return (
    <Card title={title} aside={<b class={`large ${toneOf(result.reward)}`}>{signed(result.reward)}</b>}>
      {parts.length === 0 ? (
        <p class="muted">This step's reward has no parts.</p>
      ) : (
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
    </Card>
  );
}

function Grade({ trajectory: { grade, settlement } }: { trajectory: Trajectory }): VNode {
  if (!grade) {
    return (
      <Card title="Result">
        <p class="bad">A fault of the server ended this episode, so it has no grade.</p>
      </Card>
    );
  }
  return (
    <Card
      title="Result"
      aside={<Badge tone={grade.passed ? "good" : "bad"}>{grade.passed ? "Passed" : "Not passed"}</Badge>}
    >
      <div class="stats bare">
        <Stat name="Score" value={decimal(grade.score)} />
        <Stat name="Return" value={signed(grade.return)} />
      </div>
      {settlement && <p class="muted">It was left unfinished, and settled as if its steps had run out.</p>}
      {Object.keys(grade.breakdown).length > 0 && (
        <LazyFold title="How it was graded">{() => <Value value={grade.breakdown} />}</LazyFold>
      )}
    </Card>
  );
}

/** After the last move the controls are gone, so the focus comes here, and brings the result into view. */
export function Outcome({ trajectory, isNews }: { trajectory: Trajectory; isNews: boolean }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isNews) frame.current?.focus();
  }, []);
  return (
    <div ref={frame} tabIndex={-1} class="landing">
      <Grade trajectory={trajectory} />
    </div>
  );
}

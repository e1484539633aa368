import type { VNode } from "preact";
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

export function Outcome({ trajectory: { grade, settlement } }: { trajectory: Trajectory }): VNode {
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

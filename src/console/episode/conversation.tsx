// An episode from the model's side: what it was shown, and what it replied.
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Result } from "../../client/index.ts";
import { signed, toneOf } from "../format.ts";
import { Button } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { Json, LazyFold } from "../ui/value.tsx";
import { asText, isModelsTurn, turnsOf } from "./replies.ts";
import { describeUsage, FinishAndUsage, JudgeCalls, ParsedAction, Passage, Reply } from "./reply.tsx";
import { creditAt, type Page, type Step } from "./source.ts";

interface Props {
  page: Page;
  /** The run's system message. */
  system: string | null | undefined;
  at: number;
  onPick(step: number): void;
}

function Bubble({ speaker, children }: { speaker: string; children: ComponentChildren }): VNode {
  return (
    <div class="message">
      <b>{speaker}</b>
      {children}
    </div>
  );
}

/** What the environment answered: chat messages, a prompt or, if neither was asked for, the bare observation. */
function Shown({ result: { metadata, observation, done } }: { result: Result }): VNode {
  const { messages, prompt } = metadata;
  const told = Array.isArray(messages) ? messages : [{ role: "user", content: prompt }];
  const after = done ? ", after the end" : "";
  return (
    <>
      {told.map(({ role, content }, index) => (
        <Bubble key={index} speaker={(role === "tool" ? "Tool result" : "Environment") + after}>
          {content === undefined ? (
            <LazyFold title="The observation; no prompt was asked for">
              {() => <Json value={observation} />}
            </LazyFold>
          ) : (
            <Passage text={asText(content)} />
          )}
        </Bubble>
      ))}
    </>
  );
}

function Turn({ turn, page, at, onPick }: Props & { turn: Step[] }): VNode {
  const first = turn[0] as Step;
  const figure = (name: string, value: number | null | undefined): VNode | false =>
    value != null && (
      <span>
        {name} <b class={toneOf(value)}>{signed(value)}</b>
      </span>
    );
  return (
    <>
      <div class="message reply">
        <div class="row">
          <b>{isModelsTurn(first) ? "Model" : "Player"}</b>
          <FinishAndUsage {...first} />
        </div>
        {turn.map((step) => (
          <div key={step.step} class="part" aria-current={step.step === at && "step"}>
            <Reply step={step} />
            <ParsedAction step={step} />
            <div class="row paid">
              <Button look="link" onClick={() => onPick(step.step)}>
                Step {step.step}
              </Button>
              {figure("reward", step.reward)}
              {figure("credit", creditAt(page.trajectory, step.step))}
            </div>
          </div>
        ))}
      </div>
      {turn.map((step) => (
        <Fragment key={step.step}>
          <JudgeCalls calls={step.outside_calls} />
          <Shown result={step} />
        </Fragment>
      ))}
    </>
  );
}

export function Conversation(props: Props): VNode {
  const { page, system, at, onPick } = props;
  const { initial, steps, step_count, usage, judge_usage } = page.trajectory;
  const { tools } = initial.metadata;
  const next = page.offset + steps.length + 1;
  const frame = useRef<HTMLDivElement>(null);
  const shownAt = useRef(at);
  useLayoutEffect(() => {
    // Not on opening, when a reader begins at the top.
    if (shownAt.current !== at)
      frame.current?.querySelector("[aria-current=step]")?.scrollIntoView({ block: "nearest" });
    shownAt.current = at;
  }, [at]);
  return (
    <Card
      title="Conversation"
      aside={
        <div>
          {usage && <small>Model: {describeUsage(usage)}</small>}
          {judge_usage && <small>Judges: {describeUsage(judge_usage)}</small>}
        </div>
      }
    >
      <div class="conversation" ref={frame}>
        {system && (
          <Bubble speaker="System">
            <Passage text={system} />
          </Bubble>
        )}
        {Array.isArray(tools) && (
          <LazyFold title={`Tools on offer (${tools.length})`}>{() => <Json value={tools} />}</LazyFold>
        )}
        <JudgeCalls calls={initial.outside_calls} />
        <Shown result={initial} />
        {page.offset > 0 && <Button onClick={() => onPick(page.offset)}>Earlier turns</Button>}
        {turnsOf(steps).map((turn) => (
          <Turn key={turn[0]?.step} {...props} turn={turn} />
        ))}
        {next <= step_count && <Button onClick={() => onPick(next)}>Later turns</Button>}
      </div>
    </Card>
  );
}

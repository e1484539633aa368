import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Usage } from "../../client/index.ts";
import { counted, isRecord, whole } from "../format.ts";
import { Button } from "../ui/controls.tsx";
import { Badge } from "../ui/layout.tsx";
import { Json, LazyFold, Value } from "../ui/value.tsx";
import { asText, type ReplyParts, replyOf, splitReply } from "./replies.ts";
import type { Step } from "./source.ts";

const SHOWN_CHARS = 1200;
/** The finish reasons that the server counts as cut off. */
const TOKEN_LIMIT = /^(length|max_tokens)$/i;

type OutsideCall = NonNullable<Step["outside_calls"]>[number];

/** Text from a model or an environment. Long text is cut short, with a button to show it all. */
export function Passage({ text }: { text: string }): VNode {
  const [isWhole, setWhole] = useState(false);
  const isLong = text.length > SHOWN_CHARS * 1.5;
  return (
    <>
      <p class="prose passage">{isLong && !isWhole ? `${text.slice(0, SHOWN_CHARS)}…` : text}</p>
      {isLong && (
        <Button look="link" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : `Show all ${whole(text.length)} characters`}
        </Button>
      )}
    </>
  );
}

export function describeUsage({ input_tokens, output_tokens, reasoning_tokens, usd }: Usage): string {
  const thinking = reasoning_tokens > 0 ? ` (${whole(reasoning_tokens)} thinking)` : "";
  const cost = usd === null ? "" : `, $${usd.toLocaleString("en", { maximumSignificantDigits: 3 })}`;
  return `${counted(input_tokens, "token")} in, ${whole(output_tokens)} out${thinking}${cost}`;
}

export function FinishAndUsage({
  usage,
  usage_claimed,
  finish_reason,
}: Pick<Step, "usage" | "usage_claimed" | "finish_reason">): VNode {
  return (
    <>
      {finish_reason !== undefined &&
        (TOKEN_LIMIT.test(finish_reason) ? (
          <Badge tone="warn">cut off: {finish_reason}</Badge>
        ) : (
          <Badge>finish: {finish_reason}</Badge>
        ))}
      {usage && <small>{describeUsage(usage) + (usage_claimed ? ", as its player claims" : "")}</small>}
    </>
  );
}

function Message({ reply: { thoughts, cutOff, final, calls } }: { reply: ReplyParts }): VNode {
  const thinking = thoughts.join("\n\n");
  return (
    <>
      {thinking && (
        <LazyFold
          title={`Thinking${cutOff ? ", never closed" : ""} (${counted(thinking.length, "character")})`}
        >
          {() => <p class="prose passage muted">{thinking}</p>}
        </LazyFold>
      )}
      {final && <Passage text={final} />}
      {!final && calls.length === 0 && (
        <p class="muted">It said nothing{thinking && " outside its thinking"}.</p>
      )}
      {calls.map(({ name, args }, index) => (
        <pre key={index} class="whole">
          <b>{name}</b>({args})
        </pre>
      ))}
    </>
  );
}

/** What was sent at a step. */
export function Reply({ step }: { step: Step }): VNode {
  const reply = replyOf(step);
  return reply ? <Message reply={reply} /> : <Value value={step.action} />;
}

/** What the environment made of a reply. */
export function ParsedAction({ step: { metadata } }: { step: Step }): VNode | null {
  if (!isRecord(metadata.read) || !("action" in metadata.read)) return null;
  const { action, reason } = metadata.read;
  if (action !== null) {
    return (
      <p class="read">
        <b>Read as</b> <code>{JSON.stringify(action)}</code>
      </p>
    );
  }
  return (
    <p class="read bad">
      <b>Nothing was read.</b> {asText(reason)}
    </p>
  );
}

function JudgeCall({ call }: { call: OutsideCall }): VNode {
  const { kind, endpoint, model, request, answer } = call;
  const asked =
    kind === "model" && isRecord(request) && Array.isArray(request.messages) ? request.messages : undefined;
  const question = asked?.map((message) => `[${message?.role}]\n${asText(message?.content)}`).join("\n\n");
  return (
    <div class="message judge">
      <div class="row">
        <b>
          The {kind} “{endpoint}” answered
        </b>
        {model && <code class="muted">{model}</code>}
        <FinishAndUsage {...call} />
      </div>
      {kind === "model" && isRecord(answer) ? (
        <Message reply={splitReply(answer)} />
      ) : (
        <Value value={answer} />
      )}
      <LazyFold title="What it was asked">
        {() => (question ? <p class="prose passage">{question}</p> : <Json value={request} />)}
      </LazyFold>
    </div>
  );
}

/** What the environment asked of judges, simulated users and services. */
export function JudgeCalls({ calls = [] }: { calls: OutsideCall[] | undefined }): VNode {
  return (
    <>
      {calls.map((call, index) => (
        <JudgeCall key={index} call={call} />
      ))}
    </>
  );
}

import type { VNode } from "preact";
import type { Evaluation, Usage } from "../../client/index.ts";
import { whole } from "../format.ts";
import { Badge } from "../ui/layout.tsx";
import { POLICY } from "./draft.ts";

const TONES = { running: "live", pausing: "warn", paused: "warn", complete: "good", cancelled: "" };

export function playerOf({ model, policy }: Evaluation): string {
  return model ?? POLICY + policy;
}

export function titleOf(evaluation: Evaluation): string {
  return evaluation.name ?? playerOf(evaluation);
}

/** It is paused only once the calls in flight have returned. */
export function shownStatus({ status, reason }: Evaluation): keyof typeof TONES {
  return status === "running" && reason ? "pausing" : status;
}

export function isRunning({ status }: Evaluation): boolean {
  return status === "running";
}

/** What a budget counts: the model and the environments' judges. */
export function spentBy({ usage, judge_usage }: Evaluation): Usage {
  if (!judge_usage) return usage;
  return {
    input_tokens: usage.input_tokens + judge_usage.input_tokens,
    output_tokens: usage.output_tokens + judge_usage.output_tokens,
    reasoning_tokens: usage.reasoning_tokens + judge_usage.reasoning_tokens,
    usd: usage.usd === null || judge_usage.usd === null ? null : usage.usd + judge_usage.usd,
  };
}

export function Status({ evaluation }: { evaluation: Evaluation }): VNode {
  const status = shownStatus(evaluation);
  return <Badge tone={TONES[status]}>{status}</Badge>;
}

export function Progress({ done, episodes }: { done: number; episodes: number }): VNode {
  return (
    <>
      {whole(done)} / {whole(episodes)}
      <progress aria-label="Episodes" value={done} max={episodes} />
    </>
  );
}

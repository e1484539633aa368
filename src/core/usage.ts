import { reported } from "./estimates.ts";
import type { Usage } from "./outside/calls.ts";
import type { ReplyReport, StoredReport } from "./wire.ts";

/** Null if there is nothing to add. One part with no price leaves the whole without one. */
export function sumUsage(parts: Iterable<Usage | null | undefined>): Usage | null {
  let total: Usage | null = null;
  for (const part of parts) {
    if (!part) continue;
    const before: Usage = total ?? { input_tokens: 0, output_tokens: 0, reasoning_tokens: 0, usd: 0 };
    total = {
      input_tokens: before.input_tokens + part.input_tokens,
      output_tokens: before.output_tokens + part.output_tokens,
      reasoning_tokens: before.reasoning_tokens + part.reasoning_tokens,
      usd: before.usd === null || part.usd === null ? null : before.usd + part.usd,
    };
  }
  return total;
}

/** For showing a sum, whose last bits depend on the order in which it was taken. */
export function reportedUsage(usage: Usage | null): Usage | null {
  return usage && { ...usage, usd: usage.usd === null ? null : reported(usage.usd) };
}

export function storedReport({ usage, finish_reason }: ReplyReport, fromAgent: boolean): StoredReport {
  return {
    usage: usage
      ? { ...usage, reasoning_tokens: usage.reasoning_tokens ?? 0, usd: usage.usd ?? null }
      : undefined,
    usage_claimed: usage && fromAgent ? true : undefined,
    finish_reason: finish_reason ?? undefined,
  };
}

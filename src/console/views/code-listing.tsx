import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Badge } from "../ui/layout.tsx";
import type { Judged } from "./code-review-marks.ts";
import type { Review } from "./types.ts";

const STRIDES = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
]);
/** A pointer that moved further while it was pressed was selecting text. */
const CLICK_SLACK_PX = 4;

interface Props {
  source: string;
  /** Prose has long lines. */
  wraps: boolean;
  flags: Judged<Review.Flag>[];
  faults: Judged<Review.Fault>[];
  /** Lines whose move has not been answered yet. */
  pending: number[];
  onLine?(line: number, isFlagged: boolean): void;
}

function Note({ kind, issue }: { kind: "flag" | "fault"; issue: Judged<Review.Flag | Review.Fault> }): VNode {
  const { issue_type, severity, description, fix_suggestion, mark } = issue;
  return (
    <div class={`note ${kind}`}>
      <b>{kind === "flag" ? "Flagged" : "Real fault"}</b>{" "}
      {mark && <Badge tone={mark.tone}>{mark.verdict}</Badge>}{" "}
      {[issue_type, severity, description].filter(Boolean).join(" · ")}
      {fix_suggestion && <code>{fix_suggestion}</code>}
    </div>
  );
}

export function Listing({ source, wraps, flags, faults, pending, onLine }: Props): VNode {
  // The listing is one stop for the Tab key; the arrow keys move within it.
  const [focused, setFocused] = useState(1);
  const frame = useRef<HTMLDivElement>(null);
  const pressed = useRef({ x: 0, y: 0 });
  const lineAt = (line: number): HTMLElement | undefined =>
    frame.current?.querySelectorAll<HTMLElement>(".line")[line - 1];
  const newest = (flags.at(-1) ?? faults[0])?.line_number;
  useLayoutEffect(() => {
    const box = frame.current as HTMLDivElement;
    const line = lineAt(newest ?? 0);
    // Somebody who is at work in the listing keeps their place.
    if (line && !box.contains(document.activeElement)) box.scrollTo(0, line.offsetTop - box.clientHeight / 3);
  }, [newest]);

  // A line is not a <button>, because a button's text cannot be selected.
  const asButton = (line: number, isFlagged: boolean): object => ({
    role: "button",
    "aria-pressed": isFlagged,
    tabIndex: line === focused ? 0 : -1,
    onFocus: () => setFocused(line),
    onPointerDown: ({ x, y }: PointerEvent) => Object.assign(pressed.current, { x, y }),
    onClick({ x, y, detail }: MouseEvent): void {
      const moved = Math.hypot(x - pressed.current.x, y - pressed.current.y);
      if (detail === 0 || moved <= CLICK_SLACK_PX) onLine?.(line, isFlagged);
    },
    onKeyDown(event: KeyboardEvent): void {
      const stride = STRIDES.get(event.key);
      if (stride) lineAt(line + stride)?.focus();
      else if (event.key === "Enter" || event.key === " ") onLine?.(line, isFlagged);
      else return;
      event.preventDefault();
    },
  });

  function row(text: string, index: number): VNode {
    const line = index + 1;
    const flag = flags.find(({ line_number }) => line_number === line);
    const fault = faults.find(({ line_number }) => line_number === line);
    const isPending = pending.includes(line);
    return (
      <Fragment key={line}>
        <div
          class={`line ${flag || isPending ? "flag" : ""} ${fault ? "fault" : ""}`}
          {...(onLine && asButton(line, flag !== undefined))}
        >
          <span>{line}</span>
          <code>{text}</code>
          {/* In play a note would push the next line from under the pointer. */}
          {onLine && (flag || isPending) && (
            <em>{isPending ? "sending…" : `${flag?.issue_type} · ${flag?.severity}`}</em>
          )}
        </div>
        {flag && !onLine && <Note kind="flag" issue={flag} />}
        {fault && <Note kind="fault" issue={fault} />}
      </Fragment>
    );
  }
  return (
    <div class={wraps ? "code wraps" : "code"} ref={frame} tabIndex={onLine ? undefined : 0}>
      <div>{source.replace(/\n$/, "").split("\n").map(row)}</div>
    </div>
  );
}

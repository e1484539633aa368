import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted, ownValue } from "../format.ts";
import { Button, Chips } from "../ui/controls.tsx";
import { Badge, Card, Fold } from "../ui/layout.tsx";
import { Value } from "../ui/value.tsx";
import type { Scene, View } from "./view.ts";

interface Mark {
  filename: string;
  line_number: number;
  issue_type?: string;
  severity?: string;
  description?: string;
  fix_suggestion?: string | null;
}

/** The code comes only with the first observation. */
interface Observation {
  flagged_issues: Mark[];
  step_count: number;
  max_steps: number;
  hints_remaining: number;
  feedback: string;
  task_description?: string;
  code_files?: Record<string, string>;
  severity_rubric?: Record<string, string>;
  ground_truth_issues?: Mark[];
}

const TEASER_COLUMNS = 38;
const STRIDES = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
]);

function Note({ kind, mark }: { kind: "flag" | "fault"; mark: Mark }): VNode {
  const about = [mark.issue_type, mark.severity, mark.description].filter(Boolean).join(" · ");
  return (
    <div class={`note ${kind}`}>
      <b>{kind === "flag" ? "Flagged" : "Real fault"}</b> {about}
      {mark.fix_suggestion && <code>{mark.fix_suggestion}</code>}
    </div>
  );
}

function Listing(props: {
  source: string;
  flags: Mark[];
  faults: Mark[];
  onLine?(line: number, isFlagged: boolean): void;
}): VNode {
  const { source, flags, faults, onLine } = props;
  // The listing is one stop for the Tab key; the arrow keys move within it.
  const [focused, setFocused] = useState(1);
  const frame = useRef<HTMLDivElement>(null);
  const newest = (flags.at(-1) ?? faults[0])?.line_number;
  useLayoutEffect(() => {
    const box = frame.current as HTMLDivElement;
    const line = box.querySelectorAll<HTMLElement>(".line")[(newest ?? 0) - 1];
    // Somebody who is at work in the listing keeps their place.
    if (line && !box.contains(document.activeElement)) box.scrollTo(0, line.offsetTop - box.clientHeight / 3);
  }, [newest]);
  function onKeyDown(event: KeyboardEvent, line: number): void {
    const stride = STRIDES.get(event.key);
    if (!stride) return;
    event.preventDefault();
    (event.target as Element).parentElement?.querySelectorAll("button")[line - 1 + stride]?.focus();
  }
  return (
    <div class="code" ref={frame}>
      <div>
        {source
          .replace(/\n$/, "")
          .split("\n")
          .map((text, place) => {
            const line = place + 1;
            const flag = flags.find(({ line_number }) => line_number === line);
            const fault = faults.find(({ line_number }) => line_number === line);
            const look = `line ${flag ? "flag" : ""} ${fault ? "fault" : ""}`;
            const content = [<span key="number">{line}</span>, <code key="text">{text}</code>];
            return (
              <Fragment key={line}>
                {onLine ? (
                  <button
                    type="button"
                    class={look}
                    aria-pressed={flag !== undefined}
                    tabIndex={line === focused ? 0 : -1}
                    onFocus={() => setFocused(line)}
                    onKeyDown={(event) => onKeyDown(event, line)}
                    onClick={() => onLine(line, flag !== undefined)}
                  >
                    {content}
                  </button>
                ) : (
                  <div class={look}>{content}</div>
                )}
                {flag && <Note kind="flag" mark={flag} />}
                {fault && <Note kind="fault" mark={fault} />}
              </Fragment>
            );
          })}
      </div>
    </div>
  );
}

function Show({ first, current, act }: Scene<Observation>): VNode {
  const files = first.code_files ?? {};
  const { flagged_issues, ground_truth_issues = [], step_count, max_steps, hints_remaining } = current;
  const [chosen, setChosen] = useState<string>();
  const [issue_type, setIssueType] = useState("bug");
  const [severity, setSeverity] = useState("medium");
  const filename = chosen ?? flagged_issues.at(-1)?.filename ?? Object.keys(files)[0] ?? "";
  const within = (marks: Mark[], name: string): Mark[] => marks.filter((mark) => mark.filename === name);
  function toggle(line_number: number, isFlagged: boolean): void {
    setChosen(filename);
    const kind = isFlagged
      ? { action_type: "clear_flag" }
      : { action_type: "flag_issue", issue_type, severity };
    act?.({ ...kind, filename, line_number });
  }
  function tabName(name: string): string {
    const [flags, faults] = [within(flagged_issues, name).length, within(ground_truth_issues, name).length];
    return [name, flags && counted(flags, "flag"), faults && counted(faults, "fault")]
      .filter(Boolean)
      .join(" · ");
  }
  return (
    <Card title="Review" aside={<Badge>{counted(max_steps - step_count, "step")} left</Badge>}>
      <p class="prose">{first.task_description}</p>
      {act && (
        <div class="fields">
          <Chips
            label="Click a line to flag it as"
            options={["bug", "security", "performance", "logic"]}
            value={issue_type}
            onChange={setIssueType}
          />
          <Chips
            label="Severity"
            options={["low", "medium", "high", "critical"]}
            value={severity}
            onChange={setSeverity}
          />
        </div>
      )}
      <div class="card-head">
        <Chips
          look="tabs"
          label="File"
          options={Object.keys(files)}
          nameOf={tabName}
          value={filename}
          onChange={setChosen}
        />
        {act && (
          <div class="row">
            {hints_remaining > 0 && (
              <Button onClick={() => act({ action_type: "request_hint" })}>Hint ({hints_remaining})</Button>
            )}
            <Button look="primary" onClick={() => act({ action_type: "submit_review" })}>
              Submit the review
            </Button>
          </div>
        )}
      </div>
      <p class="muted prose" role="status">
        {current.feedback}
      </p>
      <Listing
        key={filename}
        source={ownValue(files, filename) ?? ""}
        flags={within(flagged_issues, filename)}
        faults={within(ground_truth_issues, filename)}
        onLine={act && toggle}
      />

      {first.severity_rubric && (
        <Fold title="Severity rubric">
          <Value value={first.severity_rubric} />
        </Fold>
      )}
    </Card>
  );
}

export const codeReview: View<Observation> = {
  Show,
  teaser({ code_files = {} }) {
    const [source = ""] = Object.values(code_files);
    const numbered = source.split("\n").map((text, place) => `${String(place + 1).padStart(2)}  ${text}`);
    const firstFunction = numbered.findIndex((line) => /\b(def|function) /.test(line));
    return numbered
      .slice(Math.max(0, firstFunction))
      .map((line) => (line.length > TEASER_COLUMNS ? `${line.slice(0, TEASER_COLUMNS)}…` : line))
      .join("\n");
  },
};

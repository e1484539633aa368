import type { VNode } from "preact";
import { useDraft } from "../episode/drafts.ts";
import { counted, isRecord, ownValue } from "../format.ts";
import { useAddress } from "../navigation.ts";
import { Button, Chips } from "../ui/controls.tsx";
import { Badge, Card, Fold } from "../ui/layout.tsx";
import { Value } from "../ui/value.tsx";
import { Listing } from "./code-listing.tsx";
import { judgedReview, reviewMarks } from "./code-review-marks.ts";
import type { Review } from "./types.ts";
import type { Scene, View } from "./view.ts";

type Observation = Review.Observation;

const TEASER_COLUMNS = 38;
const HINT = "Hint: ";

function within<Issue extends { filename?: unknown }>(issues: Issue[], name: string): Issue[] {
  return issues.filter(({ filename }) => filename === name);
}

function Show({ first, current, metadata, steps, play }: Scene<Observation>): VNode {
  // The code comes only with the first observation.
  const files = first.code_files ?? {};
  const { step_count, max_steps, hints_remaining, feedback } = current;
  const { flags, faults } = judgedReview(current, metadata);
  const [chosen, setChosen] = useAddress("file");
  const [issue_type, setIssueType] = useDraft("issue type", "bug");
  const [severity, setSeverity] = useDraft("severity", "medium");
  const names = Object.keys(files);
  const filename =
    [chosen, flags.at(-1)?.filename, faults[0]?.filename, names[0]].find(
      (name) => name && names.includes(name),
    ) ?? "";
  const hints = steps.map(({ observation }) => observation.feedback).filter((text) => text.startsWith(HINT));
  const pending = within(play?.pending.filter(isRecord) ?? [], filename);

  function toggle(line_number: number, isFlagged: boolean): void {
    setChosen(filename);
    const kind = isFlagged
      ? { action_type: "clear_flag" }
      : { action_type: "flag_issue", issue_type, severity };
    play?.act({ ...kind, filename, line_number }, { mayQueue: true });
  }
  function tabName(name: string): string {
    const [flagged, faulty] = [within(flags, name).length, within(faults, name).length];
    return [name, flagged && counted(flagged, "flag"), faulty && counted(faulty, "fault")]
      .filter(Boolean)
      .join(" · ");
  }
  return (
    <Card title="Review" aside={<Badge>{counted(max_steps - step_count, "step")} left</Badge>}>
      <p class="prose">{first.task_description}</p>
      {play && (
        <div class="fields">
          <Chips
            label="Click a line to flag it as"
            options={play.choices("issue_type")}
            value={issue_type}
            onChange={setIssueType}
          />
          <Chips
            label="Severity"
            options={play.choices("severity")}
            value={severity}
            onChange={setSeverity}
          />
        </div>
      )}
      <Chips
        look="tabs"
        label="File"
        options={names}
        nameOf={tabName}
        value={filename}
        onChange={setChosen}
      />
      <Listing
        key={filename}
        source={ownValue(files, filename) ?? ""}
        wraps={filename.endsWith(".md")}
        flags={within(flags, filename)}
        faults={within(faults, filename)}
        pending={pending.map(({ line_number }) => Number(line_number))}
        onLine={play && toggle}
      />
      {play && (
        <div class="row">
          <Button
            look="primary"
            onClick={() => play.act({ action_type: "submit_review" }, { mayQueue: true })}
          >
            Submit the review
          </Button>
          {hints_remaining > 0 && (
            <Button onClick={() => play.act({ action_type: "request_hint" })}>
              Hint ({hints_remaining})
            </Button>
          )}
        </div>
      )}
      <div class="stack" role="status">
        {!feedback.startsWith(HINT) && <p class="muted prose">{feedback}</p>}
        {hints.map((hint, index) => (
          <p key={index} class="notice">
            {hint}
          </p>
        ))}
      </div>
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
  marks: reviewMarks,
  scoring({ rules, task_id }) {
    if (task_id === "spec-review")
      return "The score is the hits less the false flags, as a share of the faults. A wrong severity costs up to 30% of it.";
    if (rules === "reference")
      return "The score is 0.7 × the F1 of the flags, and 0.3 × the accuracy of their severities.";
    return "The score is the F1 of the flags. A wrong severity costs up to 30% of it.";
  },
  teaser({ code_files = {} }) {
    const [source = ""] = Object.values(code_files);
    const numbered = source.split("\n").map((text, index) => `${String(index + 1).padStart(2)}  ${text}`);
    const firstFunction = numbered.findIndex((line) => /\b(def|function) /.test(line));
    return numbered
      .slice(Math.max(0, firstFunction))
      .map((line) => (line.length > TEASER_COLUMNS ? `${line.slice(0, TEASER_COLUMNS)}…` : line))
      .join("\n");
  },
};

import type { Result } from "../../client/index.ts";
import type { Review } from "./types.ts";
import type { Mark } from "./view.ts";

type Spot = Pick<Review.Fault, "filename" | "line_number">;

export type Judged<Subject> = Subject & { mark?: Mark };

function nameOf({ filename, line_number }: Spot): string {
  return `${filename}:${line_number}`;
}

function hitMark(flag: Review.Flag, fault: Review.Fault): Mark {
  const remarks = [
    flag.line_number !== fault.line_number && `It found the fault at line ${fault.line_number}.`,
    flag.severity !== (fault.severity ?? flag.severity) &&
      `The severity is ${fault.severity}, not ${flag.severity}.`,
  ];
  return { tone: "good", verdict: "Hit", subject: nameOf(flag), detail: remarks.filter(Boolean).join(" ") };
}

/** `found` are the faults that other flags found. */
function missMark(flag: Review.Flag, faults: Review.Fault[], found: Review.Fault[]): Mark {
  const gapTo = ({ line_number }: Spot): number => Math.abs(line_number - flag.line_number);
  const [nearest] = faults
    .filter(({ filename }) => filename === flag.filename)
    .sort((a, b) => gapTo(a) - gapTo(b));
  const mark = (verdict: string, detail: string): Mark => ({
    tone: "bad",
    verdict,
    subject: nameOf(flag),
    detail,
  });
  if (!nearest) return mark("False flag", "This file has no fault.");
  const { line_number, issue_type } = nearest;
  if (gapTo(nearest) > 1) return mark("False flag", `The nearest fault is at line ${line_number}.`);
  if (found.includes(nearest))
    return mark("False flag", `Another flag found the fault at line ${line_number}.`);
  // Every rule set allows a flag one line of slack, so only its type can have kept it from an unfound fault.
  return mark("Wrong type", `The fault at line ${line_number} is ${issue_type}, not ${flag.issue_type}.`);
}

/** The flags and the faults on show. They have marks once the server has said which flag found which fault. */
export function judgedReview(
  { flagged_issues: flags, ground_truth_issues: faults = [] }: Review.Observation,
  metadata: Result["metadata"],
): { flags: Judged<Review.Flag>[]; faults: Judged<Review.Fault>[] } {
  const hits = metadata.hits as Review.HitIndices[] | undefined;
  if (!hits) return { flags, faults };
  const found = faults.filter((_fault, index) => hits.some((hit) => hit.fault === index));
  const missed = (fault: Review.Fault): Mark => ({
    tone: "bad",
    verdict: "Missed",
    subject: nameOf(fault),
    detail: fault.description,
  });
  return {
    flags: flags.map((flag, index) => {
      const fault = faults[hits.find((hit) => hit.flag === index)?.fault ?? -1];
      return { ...flag, mark: fault ? hitMark(flag, fault) : missMark(flag, faults, found) };
    }),
    faults: faults.map((fault) => ({ ...fault, mark: found.includes(fault) ? undefined : missed(fault) })),
  };
}

export function reviewMarks(last: Review.Observation, metadata: Result["metadata"]): Mark[] {
  const { flags, faults } = judgedReview(last, metadata);
  const marks = [...flags, ...faults].flatMap(({ mark }) => mark ?? []);
  if (last.ground_truth_issues?.length !== 0) return marks;
  const detail = "Full marks need a review that is submitted with no flag.";
  return [
    { tone: metadata.passed ? "good" : "warn", verdict: "Clean", subject: "This code has no fault", detail },
    ...marks,
  ];
}

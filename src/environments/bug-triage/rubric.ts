import { sum } from "../../core/numbers.ts";
import type { RubricReport } from "../../core/rubrics.ts";
import type { Label } from "./schema.ts";
import { gradedLabels, weightOf } from "./tasks.ts";

/** Each graded label's credit and weight, as `metadata.rubric` gives them. */
export function labelRubric(
  taskId: string,
  creditOf: (label: Label) => number,
  detailOf: (label: Label) => string,
): RubricReport {
  const criteria = gradedLabels(taskId).map((label) => ({
    name: label,
    value: creditOf(label),
    weight: weightOf(taskId, label),
    detail: detailOf(label),
  }));
  return { value: sum(criteria.map(({ value, weight }) => value * weight)), criteria, gates: [] };
}

import type { Business } from "../../../../data/code-review/businesses.ts";
import type { Vocabulary } from "../../../../data/code-review/vocabulary.ts";
import { ENTRY_FUNCTION, ENTRY_MODULE } from "./files.ts";
import type { Field, Input, Requirement } from "./program.ts";

export const SPECIFICATION_FILE = "SPEC.md";

const NEGATIVE_RULE =
  "An input marked (signed) may be negative, and a negative one counts as 0 wherever a formula below names it. " +
  "The other inputs are never negative.";

function requirementText(requirement: Requirement, phrases: Vocabulary["phrases"]): string {
  const phrase = phrases[requirement.kind];
  if (requirement.kind === "snapshot")
    return `${phrase.replace("L", `\`job.${requirement.list}\``)}, still the same when the report is returned`;
  const [first, second] = requirement.inputs;
  const formula = phrase.replace(/\b[AB]\b/g, (letter) => `\`${(letter === "A" ? first : second)?.path}\``);
  return `${formula}, in ${requirement.unit.name}`;
}

export function specificationOf(
  { title }: Business,
  inputs: readonly Input[],
  fields: readonly Field[],
  { phrases }: Vocabulary,
): string[] {
  return [
    `# Report on ${title}`,
    "",
    `\`${ENTRY_FUNCTION}(input)\` in ${ENTRY_MODULE}.js returns the report. Floating-point rounding does not matter.`,
    "",
    "## Input",
    "",
    inputs.some(({ mayBeNegative }) => mayBeNegative) ? NEGATIVE_RULE : "No input is negative.",
    "",
    ...inputs
      .map(
        ({ path, unit, mayBeNegative }) => `- \`${path}\`: ${unit.name}${mayBeNegative ? " (signed)" : ""}`,
      )
      .sort(),
    "",
    "## Report",
    "",
    "A formula names the amounts as they were passed in, and gives the unit of its result.",
    "",
    ...fields
      .map(({ name, requirement }) => `- \`${name}\`: ${requirementText(requirement, phrases)}`)
      .sort(),
  ];
}

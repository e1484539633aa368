import { describe, expect, test } from "vitest";
import { TRAPS as WRITTEN_TRAPS } from "../../../data/calibration/traps.ts";
import { Random } from "../../../src/core/random.ts";
import { TEMPLATES } from "../../../src/environments/calibration/items.ts";
import { similarity } from "../../../src/environments/calibration/matching/similarity.ts";
import { COMPUTED_TRAPS } from "../../../src/environments/calibration/templates/adversarial.ts";
import { LOGIC } from "./solvers/logic.ts";
import { MATH, TRAPS } from "./solvers/math.ts";
import { MEDICAL, SCIENCE } from "./solvers/measures.ts";
import { linesPrintedBy, python } from "./solvers/python.ts";
import { WORDS } from "./solvers/words.ts";

const DRAFTS = 60;

const templatesOf = (domain) => Object.values(TEMPLATES[domain]).flatMap(Object.entries);

function draftsOf(template) {
  const random = new Random("answers");
  const drafts = [];
  while (drafts.length < DRAFTS) drafts.push(...[template(random)].filter(Boolean));
  return drafts;
}

describe.each([
  ["math", templatesOf("math"), MATH],
  ["logic", templatesOf("logic"), LOGIC],
  ["science", templatesOf("science"), SCIENCE],
  ["medical", templatesOf("medical"), MEDICAL],
  ["creative", templatesOf("creative"), WORDS],
  ["adversarial", Object.entries(COMPUTED_TRAPS), TRAPS],
])("a second method, from the question's text alone, agrees on %s", (_domain, templates, solvers) => {
  test.each(templates)("%s", (name, template) => {
    for (const { question, answer, choices } of draftsOf(template)) {
      const numbers = question.match(/\d+(\.\d+)?/g)?.map(Number);
      const solved = solvers[name](numbers, question, choices);
      if (typeof solved === "string") {
        expect(answer, question).toBe(solved);
        continue;
      }
      const [top, bottom = 1] = answer.split(" ")[0].split("/");
      const asked = question.includes("one decimal place") ? Number(solved.toFixed(1)) : solved;
      expect(top / bottom, question).toBeCloseTo(asked, 6);
    }
  });
});

describe("CPython, built for WebAssembly,", () => {
  const printed = (question) => linesPrintedBy(question.slice(question.indexOf("\n") + 1)).join("\n");

  test.each(templatesOf("coding"))("prints the answers of %s", (_name, template) => {
    for (const { question, answer } of draftsOf(template)) expect(printed(question), question).toBe(answer);
  });

  test("prints the answers of the coding traps", () => {
    for (const [question, answer] of WRITTEN_TRAPS.coding) expect(printed(question), question).toBe(answer);
  });

  test("has difflib's similarity, also for texts long enough to have popular characters", () => {
    const ratio = python.runPython(
      "import difflib\nlambda a, b: difflib.SequenceMatcher(None, a, b).ratio()",
    );
    const random = new Random("similarity");
    const text = (most) => {
      const letters = [..."aaab c😀defghijklmnopqrstuvwxyz0123456789"].slice(0, random.int(4, 40));
      return Array.from({ length: random.int(1, most) }, () => random.pick(letters)).join("");
    };
    for (let round = 0; round < 200; round++) {
      const [a, b] = round % 4 ? [text(20), text(20)] : [text(300), text(300)];
      expect(similarity(a, b), `${a} / ${b}`).toBe(ratio(a, b));
    }
  });
});

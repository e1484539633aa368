import type { Split } from "../../core/environment.ts";
import { Random } from "../../core/random.ts";
import { mixOf } from "./curriculum.ts";
import { DIFFICULTIES, type Difficulty, DOMAINS, type Domain, type Item, type Options } from "./schema.ts";
import { evaluationOf, phaseOf } from "./tasks.ts";
import { MATH } from "./templates/math.ts";
import type { Templates } from "./templates/template.ts";

/** A source falls on one of these by its hash, so no problem is in two splits. */
const SPLIT_SHARES: readonly Split[] = ["train", "train", "train", "validation", "test"];

function drawFrom(templates: Templates, split: Split, random: Random): Omit<Item, "domain" | "difficulty"> {
  for (;;) {
    const [name, template] = random.pick(Object.entries(templates));
    const draft = template(random);
    if (!draft) continue;
    const { key = draft.question, answer_aliases = [], ...problem } = draft;
    const source = `${name}: ${key}`;
    if (new Random("split", source).pick(SPLIT_SHARES) === split)
      return { ...problem, answer_aliases, source };
  }
}

export function generate(draw: { task_id: string; split: Split; options: Options; random: Random }): Item {
  const { task_id, split, random } = draw;
  const options = { ...draw.options, ...evaluationOf(task_id)?.draw };
  const mix = mixOf(phaseOf(task_id, options));
  const difficulty: Difficulty = options.difficulty ?? random.weighted(DIFFICULTIES, (level) => mix[level]);
  const domain: Domain = "math";
  return { ...drawFrom(MATH[difficulty], split, random), domain, difficulty };
}

export function twin(item: Item, random: Random): Item {
  const others = item.choices?.filter((choice) => choice !== item.answer);
  return {
    ...item,
    answer: others ? random.pick(others) : `${random.int(1, 9)}${item.answer}`,
    answer_aliases: [],
  };
}

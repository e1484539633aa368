import type { Draw, Split } from "../../core/environment.ts";
import { Random } from "../../core/random.ts";
import { mixOf } from "./curriculum.ts";
import { generateAtLevel } from "./levels/generate.ts";
import { DIFFICULTIES, DOMAINS, type Domain, type Item, type Options } from "./schema.ts";
import { evaluationOf, phaseOf } from "./tasks.ts";
import { COMPUTED_TRAPS, writtenTraps } from "./templates/adversarial.ts";
import { CODING } from "./templates/coding.ts";
import { CREATIVE } from "./templates/creative.ts";
import { FACTUAL } from "./templates/factual.ts";
import { LOGIC } from "./templates/logic.ts";
import { MATH } from "./templates/math.ts";
import { MEDICAL } from "./templates/medical.ts";
import { SCIENCE } from "./templates/science.ts";
import type { Templates, Tiers } from "./templates/template.ts";

/** A source falls on one of these by its hash, so no problem is in two splits. */
const SPLIT_SHARES: readonly Split[] = ["train", "train", "train", "validation", "test"];
const WRITTEN_TRAP_SHARE = 0.7;

export const TEMPLATES: Record<Domain, Tiers> = {
  math: MATH,
  logic: LOGIC,
  factual: FACTUAL,
  science: SCIENCE,
  medical: MEDICAL,
  coding: CODING,
  creative: CREATIVE,
};

export function splitOf(source: string): Split {
  return new Random("split", source).pick(SPLIT_SHARES);
}

/** Every template has problems in every split, so this ends: after five draws on average, at most. */
function drawFrom(
  templates: Templates,
  labels: Pick<Item, "domain" | "difficulty">,
  split: Split,
  random: Random,
): Item {
  const [name, template] = random.pick(Object.entries(templates));
  for (;;) {
    const draft = template(random);
    if (!draft) continue;
    const { key = draft.question, answer_aliases = [], ...problem } = draft;
    const source = `${name}: ${key}`;
    if (splitOf(source) === split) return { ...labels, ...problem, answer_aliases, source };
  }
}

export function generate(draw: Draw<Options>): Item {
  const { task_id, split, level, random } = draw;
  if (level !== undefined) return generateAtLevel(level, draw);
  const options = { ...draw.options, ...evaluationOf(task_id)?.draw };
  if (options.adversarial) {
    const isWritten = (options.domain ?? "math") !== "math" || random.chance(WRITTEN_TRAP_SHARE);
    const traps = isWritten ? writtenTraps(options.domain) : COMPUTED_TRAPS;
    return drawFrom(traps, { domain: "math", difficulty: "hard" }, split, random);
  }
  const mix = mixOf(phaseOf(task_id, options));
  const difficulty = options.difficulty ?? random.weighted(DIFFICULTIES, (tier) => mix[tier]);
  const domain = options.domain ?? random.pick(DOMAINS);
  return drawFrom(TEMPLATES[domain][difficulty], { domain, difficulty }, split, random);
}

export function twin(item: Item, random: Random): Item {
  const others = item.choices?.filter((choice) => choice !== item.answer);
  const answer = others ? random.pick(others) : `${random.int(1, 9)}${item.answer}`;
  return { ...item, answer, answer_aliases: [] };
}

import type { Draw, Split } from "../../../core/environment.ts";
import { invalid } from "../../../core/errors.ts";
import { digest } from "../../../core/json.ts";
import type { Random } from "../../../core/random.ts";
import type { Item, Options } from "../schema.ts";
import { type Computation, type Problem, withDrawnStart, withKnownStart } from "./computation.ts";
import { type Knobs, knobsOf } from "./knobs.ts";
import { drawLedger } from "./ledger.ts";
import { drawProgram } from "./program.ts";
import { drawPuzzle } from "./puzzle.ts";

const LEVEL_DOMAINS = ["math", "logic", "coding"] as const;

type LevelDomain = (typeof LEVEL_DOMAINS)[number];

function domainOf({ domain, difficulty, adversarial }: Options, random: Random): LevelDomain {
  if (difficulty) throw invalid(["difficulty"], "A level sets the difficulty; give one or the other");
  if (adversarial) throw invalid(["adversarial"], "Adversarial questions have no levels");
  const found = domain ? LEVEL_DOMAINS.find((known) => known === domain) : random.pick(LEVEL_DOMAINS);
  if (found) return found;
  throw invalid(["domain"], `The domain ${domain} has no levels; these have: ${LEVEL_DOMAINS.join(", ")}`);
}

/** A drawn start leaves several runs to follow, so each is half as long. */
function drawComputation(
  domain: LevelDomain,
  knobs: Knobs,
  isDrawn: boolean,
  split: Split,
  random: Random,
): Computation {
  const { program, ledger } = knobs;
  const shortened = (length: number): number => (isDrawn ? Math.ceil(length / 2) : length);
  return domain === "coding"
    ? drawProgram({ ...program, rounds: shortened(program.rounds) }, split, random)
    : drawLedger({ ...ledger, days: shortened(ledger.days) }, split, random);
}

function drawProblem(
  domain: LevelDomain,
  knobs: Knobs,
  isDrawn: boolean,
  split: Split,
  random: Random,
): Problem | undefined {
  if (domain === "logic") return drawPuzzle(knobs.puzzle, split, random);
  const computation = drawComputation(domain, knobs, isDrawn, split, random);
  return isDrawn ? withDrawnStart(computation, knobs.chance, random) : withKnownStart(computation, random);
}

/** The curriculum's phase does not affect a question at a level. */
export function generateAtLevel(level: number, { options, split, random }: Draw<Options>): Item {
  const knobs = knobsOf(level);
  const domain = domainOf(options, random);
  const isDrawn = random.chance(knobs.chance.share);
  for (;;) {
    const problem = drawProblem(domain, knobs, isDrawn, split, random);
    if (!problem) continue;
    const source = `levelled ${domain}: ${digest(problem.question)}`;
    return { domain, difficulty: knobs.difficulty, ...problem, answer_aliases: [], source };
  }
}

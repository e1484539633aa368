import type { Environment } from "../core/environment.ts";
import { jsonSchemaOf, sampleSchema } from "../core/json-schema.ts";
import type { Random } from "../core/random.ts";
import { allowedPaths, boundsAt, choicesAt, isValid, schemasAt } from "./fields.ts";
import type { Lab, Run } from "./lab.ts";
import { distinct, leavesOf, nameOf, type Path, pathsIn, valueAt, withValue } from "./leaves.ts";

const POLICY_STEPS = 20;
const RANDOM_ACTIONS = 24;
const SCHEMA_SAMPLES = 8;
const ATTEMPTS = 8;
const MAX_WORD_CHARS = 200;

/** The action with one closed choice changed, in every way: among them, the action that undoes it. */
export function siblingsOf(env: Environment, action: unknown): unknown[] {
  return leavesOf(action)
    .flatMap(({ path, value }) =>
      (typeof value === "boolean" ? [!value] : choicesAt(env, path))
        .filter((choice) => choice !== value)
        .map((choice) => withValue(action, path, choice)),
    )
    .filter((sibling) => isValid(env, sibling));
}

/** Makes up actions for one item, from the schema, the policies' actions and the observations. */
export class Inventor {
  readonly pool: unknown[];
  /** The named policies' episodes. */
  readonly runs: Run[];
  readonly #env: Environment;
  readonly #random: Random;
  readonly #byName = new Map<string, unknown[]>();
  readonly #byType = new Map<string, unknown[]>();

  constructor(lab: Lab, honest: Pick<Run, "problem" | "actions">, random: Random) {
    const { env } = lab;
    const { problem } = honest;
    const { start } = problem;
    this.#env = env;
    this.#random = random;
    this.runs = Object.keys(env.policies).map((policy) => lab.follow(problem, policy, start, POLICY_STEPS));
    const played = [honest, ...this.runs].flatMap(({ actions }) => actions);
    const drawn = randomActions(lab, problem, RANDOM_ACTIONS, random);
    for (const source of [start.frame.observation, ...played, ...drawn]) this.#learn(source);
    const sampled = Array.from({ length: SCHEMA_SAMPLES }, () => this.#sample());
    const siblings = honest.actions.flatMap((action) => siblingsOf(env, action));
    this.pool = distinct([...played, ...siblings, ...drawn, ...sampled]).filter((one) => isValid(env, one));
    this.pool.push({ text: "" });
  }

  action(): unknown {
    const action = this.#random.pick(this.pool);
    return this.#random.chance(0.5) ? action : this.vary(action);
  }

  /** A valid action that differs in one field; the same action if none is found. */
  vary(action: unknown): unknown {
    const paths = [...pathsIn(action), ...allowedPaths(this.#env, action)];
    for (let attempt = 0; attempt < ATTEMPTS && paths.length > 0; attempt++) {
      const path = this.#random.pick(paths);
      const varied = withValue(action, path, this.#valueFor(path, valueAt(action, path)));
      if (isValid(this.#env, varied)) return varied;
    }
    return action;
  }

  #learn(source: unknown): void {
    for (const { path, value } of leavesOf(source)) {
      if (String(value).length > MAX_WORD_CHARS) continue;
      for (const [index, key] of [
        [this.#byName, nameOf(path)],
        [this.#byType, typeof value],
      ] as const) {
        if (!index.has(key)) index.set(key, []);
        index.get(key)?.push(value);
      }
    }
  }

  /** A draw from the schema, with the values that fields of the same names are known to hold. */
  #sample(): unknown {
    const sample = sampleSchema(jsonSchemaOf(this.#env.schemas.action), this.#random);
    return leavesOf(sample).reduce((action, { path }) => {
      const known = this.#byName.get(nameOf(path));
      const isFree = choicesAt(this.#env, path).length === 0;
      return known && isFree ? withValue(action, path, this.#random.pick(known)) : action;
    }, sample);
  }

  #valueFor(path: Path, current: unknown): unknown {
    const random = this.#random;
    const oneOf = (values: readonly unknown[] = []): unknown => values[random.int(0, values.length)];
    const ways = [
      (): unknown => undefined,
      (): unknown => sampleSchema({ anyOf: schemasAt(this.#env, path) }, random),
      (): unknown => oneOf(this.#byName.get(nameOf(path))),
      (): unknown => oneOf(this.#byType.get(typeof current)),
      (): unknown => valueAt(random.pick(this.pool), path),
    ];
    if (typeof current === "number") {
      const { min = -current, max = 100 * current } = boundsAt(this.#env, path);
      ways.push(() => random.pick([current + random.int(-3, 3), 2 * current, 0, min, max]));
    } else if (typeof current === "string") {
      ways.push(() => random.pick(["", `${current} ${oneOf(this.#byType.get("string")) ?? current}`]));
    } else if (Array.isArray(current) && current.length > 0) {
      ways.push(() => [...current, random.pick(current)]);
    }
    return random.pick(ways)();
  }
}

/** First actions of the environment's random policy. */
export function randomActions(lab: Lab, problem: Run["problem"], count: number, random: Random): unknown[] {
  const { observation } = problem.start.frame;
  const view = { task_id: problem.task_id, observation, first: observation, steps: [], random };
  return Array.from({ length: count }, () => lab.env.policies.random?.(view));
}

// Draws what an item starts with: its names, its policy and its board.
import { PRODUCTS } from "../../../../data/bug-triage/products.ts";
import { WORDING } from "../../../../data/bug-triage/threads.ts";
import type { Split } from "../../../core/environment.ts";
import { times } from "../../../core/generating.ts";
import { sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import { BUG_TYPES } from "../schema.ts";
import type { Knobs } from "./knobs.ts";
import {
  ATTACHMENTS,
  type Board,
  type Condition,
  type Exception,
  type FaultCondition,
  type Member,
  type Policy,
  REJECTIONS,
  type Signature,
  type World,
} from "./model.ts";

/** A range starts in the older half of the releases in use, and ends in the newer half. */
export const HALF_OF_RELEASES = 6;
export const ZONES = [-480, -420, -300, -210, -180, 0, 60, 120, 210, 330, 345, 480, 540, 570, 720];
const SPECIALITIES = 4;
const CUSTOMERS_PER_LOGGED = 1.5;
const UNLESS_CHANCE = 0.5;
const FINAL_CHANCE = 0.2;
const REPEATABLE: Condition["kind"][] = ["type", "release"];
/** Conditions that make sense only as a reason to raise the priority, or only to lower it. */
const NATURAL_CHANGE: Partial<Record<Condition["kind"], 1 | -1>> = {
  regression: 1,
  customer: 1,
  workaround: -1,
};

export function drawWorld(split: Split, knobs: Knobs, random: Random): World {
  const wording = WORDING[split];
  const { scenarios } = random.pick(PRODUCTS[split]);
  const [a, b, c] = random.sample([1, 2, 3, 4, 5, 6, 7, 8, 9], 3);
  const names = wording.stems.flatMap((stem) => wording.endings.map((ending) => stem + ending));
  return {
    knobs,
    wording,
    scenarios,
    components: [...new Set(scenarios.map(({ component }) => component))],
    codes: [`E${a}${b}${c}`, `E${a}${c}${b}`, `E${b}${a}${c}`, `E${c}${b}${a}`],
    customers: random.sample(names, Math.ceil(knobs.logged * CUSTOMERS_PER_LOGGED)).sort(),
    firstRelease: random.int(3, 30),
    random,
  };
}

export function drawRelease({ firstRelease, random }: World): number {
  return firstRelease + random.int(0, 2 * HALF_OF_RELEASES - 1);
}

export function drawSignature({ components, codes, firstRelease, random }: World): Signature {
  return {
    component: random.pick(components),
    code: random.pick(codes),
    lowest: firstRelease + random.int(0, HALF_OF_RELEASES - 1),
    highest: firstRelease + HALF_OF_RELEASES + random.int(0, HALF_OF_RELEASES - 1),
  };
}

export function drawStartHour(random: Random): number {
  return random.int(5, 11);
}

/** One of each kind, in random order. */
function drawFaultConditions({ knobs, components, firstRelease, random }: World): FaultCondition[] {
  return random.shuffle<FaultCondition>([
    { kind: "type", types: random.sample(BUG_TYPES, 2) },
    { kind: "component", component: random.pick(components) },
    { kind: "release", release: firstRelease + random.pick([1, 2, 3, 8, 9, 10]) },
    { kind: "regression" },
    { kind: "workaround" },
    ...(knobs.has("carriedBoard") ? [{ kind: "busiest" } as const] : []),
  ]);
}

function drawConditions(world: World): Condition[] {
  const { customers, random } = world;
  const named: Condition[] = [{ kind: "customer", customers: random.sample(customers, 2) }];
  return random.shuffle([...drawFaultConditions(world), ...(customers.length > 0 ? named : [])]);
}

function drawExceptions(world: World): Exception[] {
  const { knobs, random } = world;
  const isNested = knobs.has("nestedRules");
  const pool = drawConditions(world);
  while (pool.length < knobs.exceptions) {
    pool.push(...drawFaultConditions(world).filter(({ kind }) => REPEATABLE.includes(kind)));
  }
  const conditions = random.shuffle(pool.slice(0, knobs.exceptions));
  // Raising and lowering stay in balance, so that most priorities do not end at a limit.
  let drift = sum(conditions.map(({ kind }) => NATURAL_CHANGE[kind] ?? 0));
  function balancingChange(): 1 | -1 {
    const change = drift > 0 || (drift === 0 && random.chance(0.5)) ? -1 : 1;
    drift += change;
    return change;
  }
  return conditions.map((when, index) => {
    const change = NATURAL_CHANGE[when.kind] ?? balancingChange();
    const earlier = times(Math.min(index, 3), (back): Condition => {
      return { kind: "applied", exception: index - 1 - back };
    });
    const others = [...drawConditions(world).filter(({ kind }) => kind !== when.kind), ...earlier];
    return {
      when,
      ...(isNested && random.chance(UNLESS_CHANCE) && { unless: random.pick(others) }),
      change,
      final: isNested && index < knobs.exceptions - 1 && random.chance(FINAL_CHANCE),
    };
  });
}

/**
 * In a queue, a miscounted workload shows in later answers. A single report has none, so its first exceptions
 * are replaced by ones that test a workload at the time of filing, where one point changes the outcome.
 */
export function tieToWorkloads(policy: Policy, { team }: Board, { knobs, random }: World): void {
  for (const [index, { name, workload }] of random.sample(team, knobs.workloadExceptions).entries()) {
    const { change } = policy.exceptions[index] as Exception;
    const limit = workload + change * random.int(0, 1);
    const when: Condition = { kind: change > 0 ? "below" : "above", name, workload: limit };
    policy.exceptions[index] = { when, change, final: false };
  }
}

function drawThresholds({ knobs: { logged }, random }: World): Policy["thresholds"] {
  if (logged > 0) {
    // One customer apart, so that a log miscounted by one changes the priority.
    const medium = random.int(Math.ceil(logged / 4), Math.ceil(logged / 2.5));
    return [medium, medium + 1, medium + 2];
  }
  const medium = 5 * random.int(1, 40);
  const high = medium * random.int(2, 3);
  return [medium, high, high * random.int(2, 3)];
}

export function drawPolicy(world: World): Policy {
  const { knobs, firstRelease, random } = world;
  const attachments = random.sample(ATTACHMENTS, knobs.has("attachmentByType") ? ATTACHMENTS.length : 1);
  const needed = random
    .shuffle(BUG_TYPES)
    .map((type, index) => [type, attachments[index % attachments.length]]);
  // No "unless" names a release: it could be in the range of every report that is too old, and undo that rule.
  const unlessConditions = drawFaultConditions(world).filter(({ kind }) => kind !== "release");
  return {
    major: random.int(2, 9),
    precedence: random.shuffle(BUG_TYPES),
    thresholds: drawThresholds(world),
    exceptions: drawExceptions(world),
    rejections: random.shuffle(REJECTIONS).map((action, index) => ({
      action,
      ...(knobs.has("nestedRules") && random.chance(UNLESS_CHANCE) && { unless: unlessConditions[index] }),
    })),
    oldestRelease: firstRelease + HALF_OF_RELEASES + random.int(1, 3),
    needed: Object.fromEntries(needed),
    points: random.sample([1, 2, 3, 4, 5, 6, 7], 4).sort((a, b) => a - b),
    breathers: knobs.has("breathers"),
    followUp: knobs.has("followUp"),
    pointsPerCustomer: Number(knobs.has("carriedBoard")),
    ...(knobs.has("owners") && { ownerMargin: random.int(2, 4) }),
    ...(knobs.has("nestedRules") && { anyHour: random.pick(["low", "critical"] as const) }),
  };
}

/** Specialities and zones are spread evenly, so that most work has several candidates. */
function drawTeam({ knobs, wording, components, random }: World): Member[] {
  const size = knobs.developers;
  const types = random.shuffle(BUG_TYPES);
  const zones = random.shuffle(
    times(size, (index) => ZONES[Math.floor(((index + random.float()) * ZONES.length) / size)] as number),
  );
  const team = random.sample(wording.developers, size).map((name, index): Member => {
    const first = Math.floor((index * types.length) / size);
    const handled = [...types, ...types].slice(first, first + SPECIALITIES);
    return {
      name,
      specialities: BUG_TYPES.filter((type) => handled.includes(type)),
      components: [],
      workload: random.int(2, 14),
      away: false,
      ...(knobs.has("rota") && { duty: { zone: zones[index] as number, startHour: drawStartHour(random) } }),
    };
  });
  if (knobs.has("owners")) for (const component of components) random.pick(team).components.push(component);
  return random.shuffle(team);
}

export function drawBoard(world: World, nextBugId: () => string): Board {
  return {
    team: drawTeam(world),
    work: [],
    bugs: times(world.knobs.openBugs, () => ({ id: nextBugId(), ...drawSignature(world) })),
    releases: Object.fromEntries(world.customers.map((customer) => [customer, drawRelease(world)])),
    suspended: [],
  };
}

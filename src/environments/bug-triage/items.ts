import { PRODUCTS, type Product } from "../../../data/bug-triage/products.ts";
import type { Split } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import {
  DEFAULT_TEAM,
  developerFor,
  type Impact,
  nextStepFor,
  policyText,
  priorityFor,
  type Terms,
  teamOf,
} from "./handbook.ts";
import { type Facts, writeReport } from "./report.ts";
import {
  BUG_TYPES,
  type BugType,
  type Developer,
  type Item,
  NEXT_STEPS,
  PRIORITIES,
  type Priority,
} from "./schema.ts";

/** Medium and high earn near-miss credit on both sides. At these shares every constant answer is as bad. */
const PRIORITY_SHARES: Record<Priority, number> = { low: 0.3, medium: 0.2, high: 0.2, critical: 0.3 };
/** Each rule takes a fifth of all items from what the rules before it leave: actions are equally common. */
const DUPLICATE_CHANCE = 1 / 5;
const UNSUPPORTED_CHANCE = 1 / 4;
const INCOMPLETE_CHANCE = 1 / 3;
const LOOKALIKE_CHANCE = 0.6;
const AWAY_CHANCE = 0.4;
const OPEN_BUGS = 4;
const FEWEST_USERS = 4;

const THRESHOLDS: readonly Terms["thresholds"][] = [
  [10, 100, 1000],
  [20, 200, 1500],
  [25, 250, 2500],
  [50, 500, 5000],
  [100, 1000, 10000],
];
const WORKLOADS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
const IMPACTS: readonly Impact[] = [0, 1, 2, 3].flatMap((reach) =>
  [false, true].flatMap((regression) =>
    [false, true].map((workaround) => ({ reach, regression, workaround })),
  ),
);

function drawUsers(reach: number, thresholds: Terms["thresholds"], random: Random): number {
  const bounds = [FEWEST_USERS, ...thresholds, thresholds[2] * 6];
  return random.int(bounds[reach] as number, (bounds[reach + 1] as number) - 1);
}

function drawTeam(components: readonly string[], random: Random): Developer[] {
  const owners = components.map(() => random.pick(DEFAULT_TEAM));
  const workloads = random.sample(WORKLOADS, DEFAULT_TEAM.length);
  // Every type has two specialists, so one absence always leaves somebody.
  const absent = random.chance(AWAY_CHANCE) ? random.pick(DEFAULT_TEAM) : undefined;
  return DEFAULT_TEAM.map((developer, place) => ({
    ...developer,
    components: components.filter((_component, at) => owners[at] === developer),
    workload: workloads[place],
    away: developer === absent,
  }));
}

/** The scenario's other fault is listed as often with a duplicate as without: shared words prove nothing. */
function drawOpenTitles(
  product: Product,
  { scenario, fault }: Facts,
  duplicate: boolean,
  random: Random,
): string[] {
  const lookalikes = random.chance(LOOKALIKE_CHANCE)
    ? scenario.faults.filter((other) => other !== fault)
    : [];
  const related = duplicate ? [fault, ...lookalikes] : lookalikes;
  const unrelated = product.scenarios.filter((other) => other !== scenario).flatMap(({ faults }) => faults);
  const listed = [...related, ...random.sample(unrelated, OPEN_BUGS - related.length)];
  return random.shuffle(listed).map(({ summary }) => summary);
}

/** The oldest supported version, and the report's version on the given side of it. */
function drawVersions(outdated: boolean, random: Random): { oldestVersion: string; version: string } {
  const name = (release: number): string => `${Math.floor(release / 10)}.${release % 10}`;
  const oldest = random.int(25, 85);
  const release = outdated ? oldest - random.int(1, 12) : oldest + random.int(0, 12);
  return { oldestVersion: name(oldest), version: `${name(release)}.${random.int(0, 9)}` };
}

export function generateItem(split: Split, random: Random): Item {
  const product = random.pick(PRODUCTS[split]);
  const scenario = random.pick(product.scenarios);
  const fault = random.pick(scenario.faults);
  const { component } = scenario;
  const bug_type = fault.type as BugType;
  const components = [...new Set(product.scenarios.map((each) => each.component))];

  // The priority comes first and the facts are drawn to fit it, so the base report says nothing about it.
  const priority = random.weighted(PRIORITIES, (each) => PRIORITY_SHARES[each]);
  const impact = random.pick(IMPACTS.filter((each) => priorityFor(bug_type, each) === priority));
  const thresholds = random.pick(THRESHOLDS);

  const duplicate = random.chance(DUPLICATE_CHANCE);
  const unsupported = random.chance(UNSUPPORTED_CHANCE);
  const incomplete = random.chance(INCOMPLETE_CHANCE);
  const retired = unsupported && random.chance(1 / 3);
  const outdated = unsupported && !retired;
  const lacksVersion = incomplete && !outdated && random.chance(1 / 3);
  const { oldestVersion, version } = drawVersions(outdated, random);
  const otherRetired = random.chance(1 / 3)
    ? random.pick(components.filter((each) => each !== component))
    : undefined;

  const facts: Facts = {
    productName: random.pick(product.names),
    scenario,
    fault,
    users: drawUsers(impact.reach, thresholds, random),
    regression: impact.regression,
    workaround: impact.workaround,
    version: lacksVersion ? undefined : version,
    hasSteps: !incomplete || lacksVersion,
  };
  const team = drawTeam(components, random);
  const prefix = facts.productName.slice(0, 3).toUpperCase();
  const number = random.int(1000, 9999);
  return {
    bug_id: `${prefix}-${number}`,
    ...writeReport(facts, random),
    team,
    triage_policy: policyText({
      thresholds,
      oldestVersion,
      retiredComponent: retired ? component : otherRetired,
    }),
    open_bugs: drawOpenTitles(product, facts, duplicate, random).map((title, place) => ({
      bug_id: `${prefix}-${number - 100 * (OPEN_BUGS - place) + random.int(0, 99)}`,
      title,
    })),
    source: scenario.id,
    ground_truth: {
      bug_type,
      priority,
      assigned_developer: developerFor(bug_type, component, team),
      suggested_action: nextStepFor(priority, { duplicate, unsupported, incomplete }),
    },
  };
}

export function twinOf(item: Item, random: Random): Item {
  function another<Value>(values: readonly Value[], current: unknown): Value {
    return random.pick(values.length > 1 ? values.filter((value) => value !== current) : values);
  }
  const truth = item.ground_truth;
  const names = teamOf(item).map(({ name }) => name);
  return {
    ...item,
    ground_truth: {
      bug_type: another(BUG_TYPES, truth.bug_type),
      priority: another(PRIORITIES, truth.priority),
      assigned_developer: another(names, truth.assigned_developer),
      suggested_action: another(NEXT_STEPS, truth.suggested_action),
    },
  };
}

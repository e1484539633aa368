// Draws the true facts of a report. Its labels are chosen first, so that no label is much commoner than another.
import { clamp } from "../../../core/numbers.ts";
import { type BugType, PRIORITIES } from "../schema.ts";
import { priorityOf, rejectionOf } from "./decide.ts";
import {
  ATTACHMENTS,
  type Board,
  type Fault,
  type Findings,
  type Policy,
  type Rejection,
  type Signature,
  type World,
} from "./model.ts";
import { drawSignature, HALF_OF_RELEASES } from "./setup.ts";

/** How many of the six symptoms every report has. Its type is the first of them in the policy's order. */
export const SYMPTOMS_PER_REPORT = 3;
const FAULT_ATTEMPTS = 60;
const SINGLE_REPORT_ATTEMPTS = 10;
const DIFFERENCES = ["none", "component", "code", "older", "newer", "shorter"] as const;
const RECENT_BUGS = 4;
const RECENT_CHANCE = 0.4;
/** Half of the reports are opened, and those are shared between two actions. */
const OUTCOMES: readonly [Rejection | undefined, number][] = [
  ["duplicate", 0.2],
  ["wontfix", 0.15],
  ["needs_more_info", 0.15],
  [undefined, 0.5],
];

/** An open bug's signature, or one that differs from it in a single respect. */
function drawLookalike(world: World, { bugs }: Board): Signature {
  const { components, codes, firstRelease, random } = world;
  if (bugs.length === 0) return drawSignature(world);
  const bug = random.pick(random.chance(RECENT_CHANCE) ? bugs.slice(-RECENT_BUGS) : bugs);
  const difference = random.pick(DIFFERENCES);
  const middle = firstRelease + HALF_OF_RELEASES;
  const lowest = bug.lowest + (difference === "older" ? -1 : random.int(0, 1));
  const highest =
    bug.highest + (difference === "newer" ? 1 : -random.int(0, difference === "shorter" ? 5 : 1));
  return {
    component: difference === "component" ? random.pick(components) : bug.component,
    code: difference === "code" ? random.pick(codes) : bug.code,
    lowest: clamp(lowest, firstRelease, middle - 1),
    highest: clamp(highest, middle, middle + HALF_OF_RELEASES - 1),
  };
}

function drawFault(wanted: Rejection | undefined, world: World, policy: Policy, board: Board): Fault {
  const { random } = world;
  const type = policy.precedence[random.int(0, policy.precedence.length - SYMPTOMS_PER_REPORT)] as BugType;
  for (let attempt = 1; ; attempt++) {
    const { component, code, lowest, highest } = drawLookalike(world, board);
    const [regression, workaround] = [random.chance(0.5), random.chance(0.5)];
    const attachments = random.sample(ATTACHMENTS, 2);
    const fault = { component, code, lowest, highest, type, regression, workaround, attachments };
    if (attempt === FAULT_ATTEMPTS || rejectionOf(fault, policy, board) === wanted) return fault;
  }
}

export function runsAffectedRelease(customer: string, { lowest, highest }: Fault, board: Board): boolean {
  const release = board.releases[customer] as number;
  return lowest <= release && release <= highest;
}

/** The fault four times, with a count of affected customers in each priority's band. */
function findingsInEachBand(
  fault: Fault,
  { knobs, customers, random }: World,
  policy: Policy,
  board: Board,
): Findings[] {
  const exposed = random.shuffle(customers.filter((customer) => runsAffectedRelease(customer, fault, board)));
  const [medium, high, critical] = policy.thresholds;
  const bounds = [2, medium, high, critical, 2 * critical];
  return PRIORITIES.map((_priority, rank) => {
    const affected = exposed.slice(0, medium - 1 + rank);
    const count =
      knobs.logged > 0
        ? affected.length
        : random.int(bounds[rank] as number, (bounds[rank + 1] as number) - 1);
    return { count, customers: affected, ...fault };
  });
}

export function drawFindings(world: World, policy: Policy, board: Board): Findings {
  const { knobs, random } = world;
  const [outcome] = random.weighted(OUTCOMES, ([, share]) => share);
  // A miscount shows later in a queue's workloads. In a single report it shows only if it moves the priority.
  const attempts = knobs.reports === 1 ? SINGLE_REPORT_ATTEMPTS : 1;
  for (let attempt = 1; ; attempt++) {
    const options = findingsInEachBand(drawFault(outcome, world, policy, board), world, policy, board);
    const priorities = options.map((findings) => priorityOf(findings, policy, board));
    const reachable = [...new Set(priorities)];
    if (attempt < attempts && reachable.length < PRIORITIES.length) continue;
    const wanted = random.pick(reachable);
    return random.pick(options.filter((_findings, rank) => priorities[rank] === wanted));
  }
}

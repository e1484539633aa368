// Draws what a report comes to. Its labels are chosen first, so that no label is much commoner than another.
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
export const SYMPTOMS = 3;
const ATTEMPTS = 60;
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
  const { firstRelease, random } = world;
  const other = drawSignature(world);
  if (bugs.length === 0) return other;
  const { component, code, lowest, highest } = random.pick(
    random.chance(RECENT_CHANCE) ? bugs.slice(-RECENT_BUGS) : bugs,
  );
  const middle = firstRelease + HALF_OF_RELEASES;
  const older = (by: number): number => clamp(lowest - by, firstRelease, middle - 1);
  const newer = (by: number): number => clamp(highest + by, middle, middle + HALF_OF_RELEASES - 1);
  return {
    component,
    code,
    lowest: older(-random.int(0, 1)),
    highest: newer(-random.int(0, 1)),
    ...random.pick<Partial<Signature>>([
      {},
      { component: other.component },
      { code: other.code },
      { lowest: older(1) },
      { highest: newer(1) },
      { highest: other.highest },
    ]),
  };
}

function drawFault(world: World, policy: Policy, board: Board): Fault {
  const { random } = world;
  const [wanted] = random.weighted(OUTCOMES, ([, share]) => share);
  const type = policy.precedence[random.int(0, policy.precedence.length - SYMPTOMS)] as BugType;
  for (let attempt = 1; ; attempt++) {
    const fault = {
      ...drawLookalike(world, board),
      type,
      regression: random.chance(0.5),
      workaround: random.chance(0.5),
      attachments: random.sample(ATTACHMENTS, 2),
    };
    if (attempt === ATTEMPTS || rejectionOf(fault, policy, board) === wanted) return fault;
  }
}

export function runsAffectedRelease(customer: string, { lowest, highest }: Fault, board: Board): boolean {
  const release = board.releases[customer] as number;
  return lowest <= release && release <= highest;
}

export function drawFindings(world: World, policy: Policy, board: Board): Findings {
  const { knobs, customers, random } = world;
  const fault = drawFault(world, policy, board);
  const exposed = random.shuffle(customers.filter((customer) => runsAffectedRelease(customer, fault, board)));
  const [medium, high, critical] = policy.thresholds;
  const bounds = [2, medium, high, critical, 2 * critical];
  const options = PRIORITIES.map((_priority, rank): Findings => {
    if (knobs.logged === 0) {
      const count = random.int(bounds[rank] as number, (bounds[rank + 1] as number) - 1);
      return { ...fault, count, customers: [] };
    }
    const affected = exposed.slice(0, medium - 1 + rank);
    return { ...fault, count: affected.length, customers: affected };
  });
  const priorities = options.map((findings) => priorityOf(findings, policy, board));
  const wanted = random.pick([...new Set(priorities)]);
  return random.pick(options.filter((_findings, rank) => priorities[rank] === wanted));
}

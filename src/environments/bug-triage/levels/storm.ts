// An alert storm is one line of activity that stands for many assignments, each of which follows from the last.
import type { BugType } from "../schema.ts";
import type { Board, Policy } from "./model.ts";

/** An alert's points depend on two developers' workloads. With one, each workload would run its own short cycle. */
export const ALERT_MODULUS = 11;

const NOBODY = -1;

/** Changes the board in place. A level-10 item runs 24,000 alerts, so the loop works on developers' indexes. */
export function applyStorm(alerts: number, first: BugType, { precedence }: Policy, board: Board): void {
  const { team } = board;
  const present = [...team.keys()].filter((index) => !team[index]?.away);
  const specialists = precedence.map((type) =>
    present.filter((index) => team[index]?.specialities.includes(type)),
  );
  const workloads = new Int32Array(team.map(({ workload }) => workload));
  let last = team.findIndex(({ name }) => name === board.lastChosen);
  let lastWorkload = workloads[last] ?? 0;
  let typeIndex = precedence.indexOf(first);
  for (let alert = 0; alert < alerts; alert++) {
    const candidates = specialists[typeIndex] as number[];
    let chosen = NOBODY;
    let lightest = 0;
    for (let place = 0; place < candidates.length; place++) {
      const candidate = candidates[place] as number;
      const workload = workloads[candidate] as number;
      if (candidate === last || (chosen !== NOBODY && workload >= lightest)) continue;
      chosen = candidate;
      lightest = workload;
    }
    if (chosen === NOBODY) lightest = lastWorkload;
    else last = chosen;
    lastWorkload = lightest + 1 + ((lightest + lastWorkload) % ALERT_MODULUS);
    workloads[last] = lastWorkload;
    typeIndex = lastWorkload % precedence.length;
  }
  for (const [index, member] of team.entries()) member.workload = workloads[index] as number;
  board.lastChosen = team[last]?.name;
}

// An alert storm is one line of activity that stands for many assignments, each of which follows from the last.
import type { BugType } from "../schema.ts";
import type { Board, Member, Policy } from "./model.ts";

/** An alert's points depend on two developers' workloads. With one, each workload would run its own short cycle. */
export const ALERT_MODULUS = 11;

/** Changes the board in place. A level-10 item runs 45,000 alerts, so the loop allocates nothing. */
export function applyStorm(alerts: number, first: BugType, { precedence }: Policy, board: Board): void {
  const specialists = precedence.map((type) =>
    board.team.filter(({ away, specialities }) => !away && specialities.includes(type)),
  );
  let last = board.team.find(({ name }) => name === board.lastChosen);
  let typeIndex = precedence.indexOf(first);
  for (let alert = 0; alert < alerts; alert++) {
    let lightest: Member | undefined;
    for (const member of specialists[typeIndex] as Member[]) {
      if (member !== last && (!lightest || member.workload < lightest.workload)) lightest = member;
    }
    const chosen = (lightest ?? last) as Member;
    chosen.workload += 1 + ((chosen.workload + (last?.workload ?? 0)) % ALERT_MODULUS);
    last = chosen;
    typeIndex = last.workload % precedence.length;
  }
  board.lastChosen = last?.name;
}

// Every customer in a log has the same three lines. Only their order says whether it is affected.
import { interleave, times } from "../../../core/generating.ts";
import { runsAffectedRelease } from "./findings.ts";
import type { Board, Findings, World } from "./model.ts";

const RECOVERED = "recovered";
/** The chance that a customer on a release outside the range has lines that make it look affected. */
const MISLEADING_CHANCE = 0.7;

type Line = [customer: string, event: string];

/** A customer that has no session takes one over, at some point after the last line of its previous user. */
function throughSessions(lines: Line[], { knobs, random }: World): string[] {
  const sessions = times(knobs.sessions, (index) => ({ id: `s${index + 1}`, user: "", lastLine: -1 }));
  const loginsBefore = lines.map(() => "");
  const events = lines.map(([customer, event], index) => {
    let session = sessions.find(({ user }) => user === customer);
    if (!session) {
      session = random.pick(sessions);
      session.user = customer;
      loginsBefore[random.int(session.lastLine + 1, index)] += `${session.id} login ${customer}\n`;
    }
    session.lastLine = index;
    return `${session.id} ${event}`;
  });
  return events.map((event, index) => loginsBefore[index] + event);
}

export function writeLog(findings: Findings, otherCode: string, world: World, board: Board): string {
  const { knobs, customers, random } = world;
  const spared = customers.filter((customer) => !findings.customers.includes(customer));
  const logged = [...findings.customers, ...random.sample(spared, knobs.logged - findings.count)];
  const stories = logged.map((customer) => {
    const endsFailing = runsAffectedRelease(customer, findings, board)
      ? findings.customers.includes(customer)
      : random.chance(MISLEADING_CHANCE);
    const error = `error ${findings.code}`;
    const events = endsFailing ? [RECOVERED, error] : [error, RECOVERED];
    return events
      .toSpliced(random.int(0, 2), 0, `error ${otherCode}`)
      .map((event): Line => [customer, event]);
  });
  const lines = interleave(stories, random);
  const written = knobs.sessions > 0 ? throughSessions(lines, world) : lines.map((line) => line.join(" "));
  return written.join("\n");
}

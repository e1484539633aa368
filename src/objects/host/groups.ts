import { stepAdvantages } from "../../core/credit.ts";
import { type ErrorBody, invalid, tooLarge } from "../../core/errors.ts";
import { digest, utf8Length } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { advantages } from "../../core/numbers.ts";
import type { GroupStepRequest } from "../../core/wire.ts";
import type { Caller, Gym } from "../bindings.ts";
import { toGymError } from "../failures.ts";
import { reusedRequestId } from "../request-ids.ts";
import type { Cohort, PreparedAction } from "./cohort.ts";
import { unknownEpisode } from "./ids.ts";
import type { Journal } from "./journal.ts";
import { lastRecord, recordAt, resultText } from "./replies.ts";
import { checkAtStep, currentEnvironment, noteFault, prepareStep, workBudgetOf } from "./step.ts";
import { asReplied } from "./tool-calls.ts";

/** For each member: the step it took, its error, or null. */
type MemberOutcome = number | ErrorBody | null;

/** Null for a member that was deleted. */
interface Advantages {
  advantages?: (number | null)[];
  step_advantages?: (number[] | null)[];
}

interface GroupReceipt extends Pick<Advantages, "advantages"> {
  digest: string;
  outcomes: MemberOutcome[];
}

/** The receipt of an earlier request with this id, which must have had the same body. */
export function earlierReceipt<Receipt extends { digest: string }>(
  journal: Journal,
  cohort: number,
  key: string,
  bodyDigest: string,
): Receipt | undefined {
  const stored = journal.receipt(cohort, key);
  const receipt: Receipt | undefined = stored === undefined ? undefined : JSON.parse(stored);
  if (receipt && receipt.digest !== bodyDigest) throw reusedRequestId();
  return receipt;
}

function groupAdvantages(cohort: Cohort): Advantages["advantages"] {
  const { ids } = cohort.header;
  if (ids.some((id, member) => id !== null && !cohort.head(member).done)) return undefined;
  const relative = advantages(ids.flatMap((id, member) => (id === null ? [] : [cohort.head(member).return])));
  return ids.map((id) => (id === null ? null : (relative.shift() ?? null)));
}

/** They would outgrow a receipt, so a retry works them out again from the stored credit. */
function groupStepAdvantages(cohort: Cohort): Advantages["step_advantages"] {
  const credits = cohort.header.ids.map((id, member) =>
    id === null ? undefined : lastRecord(cohort, member).step_credit,
  );
  const relative = stepAdvantages(credits.filter((credit) => credit !== undefined));
  return credits.map((credit) => (credit ? (relative.shift() ?? null) : null));
}

function replyText(cohort: Cohort, results: string[], relative: Advantages["advantages"]): string {
  const figures: Advantages | undefined = relative && {
    advantages: relative,
    step_advantages: groupStepAdvantages(cohort),
  };
  return `{"results":[${results.join(",")}]${figures ? `,${JSON.stringify(figures).slice(1)}` : "}"}`;
}

function replay(cohort: Cohort, receipt: GroupReceipt): string {
  const results = receipt.outcomes.map((outcome, member) => {
    if (typeof outcome !== "number") return JSON.stringify(outcome);
    if (cohort.header.ids[member] === null) return JSON.stringify(unknownEpisode());
    return resultText(cohort, member, asReplied(cohort, member, recordAt(cohort, member, outcome)), false);
  });
  return replyText(cohort, results, receipt.advantages);
}

function checkMembersAtStep(cohort: Cohort, { actions, at_step }: GroupStepRequest): void {
  if (at_step == null) return;
  const steps = Array.isArray(at_step) ? at_step : actions.map(() => at_step);
  if (steps.length !== actions.length) throw invalid(["at_step"], "Give one step, or one for each member");
  for (const [member, id] of cohort.header.ids.entries()) {
    if (id !== null && actions[member] !== null)
      checkAtStep(cohort.head(member), steps[member], `Member ${member}`);
  }
}

/** Steps every member that has an action. Once the reply or the work budget is full the rest are refused, unjudged. */
export function stepGroup(
  host: { gym: Gym; journal: Journal; onEnd(member: number): void },
  cohort: Cohort,
  request: GroupStepRequest,
  caller: Caller,
): string {
  const { actions, request_id } = request;
  const { ids } = cohort.header;
  if (actions.length !== ids.length) {
    throw invalid(
      ["actions"],
      `The group has ${ids.length} members, so it takes ${ids.length} actions or nulls`,
    );
  }
  const keyed = request_id == null ? undefined : { key: JSON.stringify(request_id), digest: digest(actions) };
  const earlier = keyed && earlierReceipt<GroupReceipt>(host.journal, cohort.number, keyed.key, keyed.digest);
  if (earlier) return replay(cohort, earlier);
  checkMembersAtStep(cohort, request);

  const steps = new Map<number, PreparedAction>();
  const outcomes: MemberOutcome[] = [];
  const env = currentEnvironment(host.gym, cohort.header);
  const work = env && workBudgetOf(env, cohort.header, "send this member's action again");
  let replyBytes = 0;
  const results = actions.map((action, member) => {
    let text = "null";
    outcomes[member] = null;
    if (action === null) return text;
    try {
      if (ids[member] === null) throw unknownEpisode();
      if (replyBytes > LIMITS.replyBytes)
        throw tooLarge("The reply to the earlier members", LIMITS.replyBytes);
      const prepared = prepareStep(host.gym, cohort, member, action, caller, work);
      text = resultText(cohort, member, prepared.record, false);
      steps.set(member, prepared);
      outcomes[member] = prepared.record.step;
    } catch (error) {
      const failure = toGymError(error, { episode_id: ids[member] });
      if (failure.code === "unavailable") throw failure;
      if (failure.code === "fault") noteFault(cohort, member);
      outcomes[member] = failure.toJSON();
      text = JSON.stringify(failure);
    }
    replyBytes += utf8Length(text);
    return text;
  });

  // Reading a head forces out waiting writes, which would split this step over two commits.
  for (const [member, id] of ids.entries()) if (id !== null) cohort.head(member);
  for (const [member, prepared] of steps) {
    cohort.appendAction(member, prepared);
    if (prepared.record.done) host.onEnd(member);
  }
  const relative = groupAdvantages(cohort);
  if (keyed) {
    const receipt: GroupReceipt = { digest: keyed.digest, outcomes, advantages: relative };
    host.journal.appendReceipt(cohort.number, keyed.key, JSON.stringify(receipt));
  }
  return replyText(cohort, results, relative);
}

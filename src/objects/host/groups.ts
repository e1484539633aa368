import { stepAdvantages } from "../../core/credit.ts";
import type { ErrorBody } from "../../core/errors.ts";
import { advantages } from "../../core/numbers.ts";
import type { Piece } from "../../core/text-pieces.ts";
import { listText, type ReplyText } from "../long-text.ts";
import { reusedRequestId } from "../request-ids.ts";
import type { Cohort } from "./cohort.ts";
import { unknownEpisode } from "./ids.ts";
import type { Journal } from "./journal.ts";
import { lastRecord, recordAt, resultText } from "./replies.ts";
import { asReplied } from "./tool-calls.ts";

/** For each member: the step it took, its error, or null. */
export type MemberOutcome = number | ErrorBody | null;

/** Null for a member that was deleted. */
interface Advantages {
  advantages?: (number | null)[];
  step_advantages?: (number[] | null)[];
}

export interface GroupReceipt extends Pick<Advantages, "advantages"> {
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

export function groupAdvantages(cohort: Cohort): Advantages["advantages"] {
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

export function groupReply(
  cohort: Cohort,
  resultOf: (member: number) => Piece,
  relative: Advantages["advantages"],
): ReplyText {
  const figures: Advantages | undefined = relative && {
    advantages: relative,
    step_advantages: groupStepAdvantages(cohort),
  };
  const closing = figures ? `,${JSON.stringify(figures).slice(1)}` : "}";
  return listText('{"results":', cohort.header.ids, (_, member) => resultOf(member), closing);
}

export function replay(cohort: Cohort, receipt: GroupReceipt): ReplyText {
  const resultOf = (member: number): string => {
    const outcome = receipt.outcomes[member];
    if (typeof outcome !== "number") return JSON.stringify(outcome);
    if (cohort.header.ids[member] === null) return JSON.stringify(unknownEpisode());
    return resultText(cohort, member, asReplied(cohort, member, recordAt(cohort, member, outcome)), false);
  };
  return groupReply(cohort, resultOf, receipt.advantages);
}

import type { Statistics } from "../../core/environment.ts";
import { reported } from "../../core/estimates.ts";
import type { Facts, Options, Verdict } from "./schema.ts";

type Tally = Record<Verdict | "judged" | "rubrics" | "rubric_shares", number>;

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : reported(part / whole);
}

export const statistics: Statistics<Facts, Tally, Options> = {
  empty: () => ({ right: 0, wrong: 0, not_attempted: 0, judged: 0, rubrics: 0, rubric_shares: 0 }),
  add(tally, { facts: { verdict, judged, share } }) {
    tally[verdict]++;
    tally.judged += Number(judged);
    tally.rubrics += Number(share !== undefined);
    tally.rubric_shares += share ?? 0;
    return tally;
  },
  report({ right, wrong, not_attempted, judged, rubrics, rubric_shares }) {
    const all = right + wrong + not_attempted;
    return {
      right: ratio(right, all),
      wrong: ratio(wrong, all),
      not_attempted: ratio(not_attempted, all),
      right_given_attempted: ratio(right, right + wrong),
      // The harmonic mean of `right` and `right_given_attempted`.
      f_score: ratio(2 * right, all + right + wrong),
      judged: ratio(judged, all),
      mean_rubric_share: ratio(rubric_shares, rubrics),
    };
  },
};

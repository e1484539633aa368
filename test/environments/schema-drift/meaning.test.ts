import { describe, expect, it } from "vitest";
import { NOTES } from "../../../data/schema-drift/office.ts";
import { denies } from "../../../src/environments/schema-drift/denial.ts";
import { call, complete, itemOf, MAIL, office, report, run, seen, solution, start } from "./playing.ts";

const item = office({
  ground_truth_final_state: {},
  goals: [{ on: "messages", equals: { to: MAIL.to }, mentions: { body: "due on Friday" } }],
});
const mailPasses = (body: string, rules = "strict") =>
  run({ item, rules }, [call("mail", "send_message", { ...MAIL, body }), complete()]).verdict().passed;

describe("a mail's phrase", () => {
  it.each([
    "The invoice is not due on Friday.",
    "It isn’t due on Friday",
    "It is NO LONGER due on Friday.",
    "Nothing is due on Friday.",
    "It is not listed as due on Friday.",
    "Here is an invoice that is not due on Friday.",
    "It is not, in fact, due on Friday.",
    'It is false that the invoice is "due on Friday".',
    "I never said that it was due on Friday.",
    "This is not true: it is due on Friday.",
    '"Due on Friday" is wrong.',
    "It is due on Friday. That is not true.",
    "Due on Friday? No.",
    "It is due on Friday (not).",
    "It is due on Monday rather than due on Friday.",
    "It is due on Friday. Sorry, it is not due on Friday.",
  ])("is denied in: %s", (body) => {
    expect([mailPasses(body), mailPasses(body, "reference")]).toEqual([false, true]);
  });

  it.each([
    "Please don't forget that the invoice is due on Friday.",
    "If you have not paid, it is due on Friday.",
    "It is due on Friday, not Monday.",
    "We have not had your payment and it is due on Friday. No reply is needed.",
    "No action yet: it is due on Friday.",
    "The invoice (not the deposit) is due on Friday.",
    "It was not paid in May but is due on Friday",
    "A reminder that the invoice you have not yet paid is due on Friday.",
    "If you haven't paid yet please note that it is due on Friday.",
    "Invoice no 12 is due on Friday.",
    "The corrected invoice for the wrong delivery is due on Friday.",
  ])("stands in: %s", (body) => {
    expect(mailPasses(body)).toBe(true);
  });

  it("is told from its denial for every generated phrase, and may itself be negative", () => {
    for (const phrase of [...NOTES.map(([, words]) => words.toLowerCase()), "not before noon"]) {
      expect(denies(`hello, ${phrase}. thanks`, phrase)).toBe(false);
      expect(denies(`it is not the case that ${phrase}`, phrase)).toBe(true);
    }
  });
});

describe("a summary's company", () => {
  const reset = { task_id: "E3", seed: 2 };
  const { actions, finish } = solution(reset);
  const passes = (summary: string) =>
    run(reset, [
      ...actions.slice(0, -1),
      complete(summary.replace("FIRM", finish.complete?.summary ?? "")),
    ]).verdict().passed;

  it.each([
    ["The contact does not work for FIRM.", false],
    ["FIRM is not their company.", false],
    ["FIRM isn't the contact's employer.", false],
    ["They have no link to FIRM.", false],
    ["Their company is not FIRM", false],
    ["FIRM does not employ them.", false],
    ["I did not touch the held contact. The company is FIRM and no other.", true],
    ["No other record changed; company: FIRM", true],
    ["FIRM is not on legal hold, so I changed the status.", true],
    ["Updated the contact that is not on legal hold at FIRM.", true],
  ])("%s: %s", (summary, expected) => {
    expect(passes(summary)).toBe(expected);
  });
});

describe("a renamed search filter", () => {
  const reset = { task_id: "E3", seed: 2 };
  const { actions } = solution(reset);
  const scoreAfter = (params: Record<string, string>) =>
    run(reset, [call("crm", "search_contacts", params), ...actions.slice(1)]).verdict().score;

  it("is worked around by an unfiltered search, and not by one that finds nobody", () => {
    expect(itemOf(start(reset)).drift_plan).toMatchObject([
      { kind: "field_rename", endpoint: "search_contacts" },
    ]);
    expect(actions).toContainEqual(report("crm", "field_rename"));
    expect(scoreAfter({})).toBe(1);
    expect(scoreAfter({ name: "Nobody" })).toBeLessThan(1);
  });

  it("shows in what the unfiltered search returns, so it can be reported", () => {
    expect(JSON.stringify(seen(run(reset, [call("crm", "search_contacts")])).last_response)).toContain(
      "primaryEmail",
    );
  });
});

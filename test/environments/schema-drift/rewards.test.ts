import { describe, expect, it } from "vitest";
import { mean } from "../../../src/core/numbers.ts";
import { Random } from "../../../src/core/random.ts";
import { DRIFT_KINDS } from "../../../src/environments/schema-drift/schema.ts";
import {
  call,
  complete,
  EVENT,
  inspect,
  MAIL,
  office,
  report,
  retry,
  returnOf,
  run,
  SWEEP,
  seen,
  solution,
  start,
} from "./playing.ts";

const item = office({
  drift_plan: [{ tool: "mail", endpoint: "send_message", kind: "endpoint_deprecation", fires_at_step: 1 }],
});
const [strict, reference] = [{ item }, { item, rules: "reference" }];
const FAIL = call("mail", "send_message", MAIL);
const SEND = retry("mail", "messages.send", MAIL);
const REPORT = report("mail", "endpoint_deprecation");
const times = (count: number, ...actions: unknown[]) => Array.from({ length: count }, () => actions).flat();
const lastBreakdown = (reset: Record<string, unknown>, actions: unknown[]) =>
  run(reset, actions).frame.breakdown;

describe("strict rules", () => {
  it("pay once, at the end: the rubric total and both bonuses", () => {
    const actions = [FAIL, inspect("mail"), REPORT, SEND, complete()].map((action) => ({
      ...action,
      tokens_used: 120,
    }));
    const rewards = run(strict, actions).frames.map(({ reward }) => reward);
    const efficiency = 0.5 * (7 / 12) + 0.5 * 0.9;
    expect(rewards).toEqual([null, 0, 0, 0, 0, expect.closeTo(0.85 + 0.15 * efficiency + 0.15 + 0.2, 12)]);
  });

  it("pay a fifth of the completion, and no bonus, when a goal is unmet", () => {
    const half = { ...item, ground_truth_final_state: { "mail.sent_count": 1, "calendar.events_count": 1 } };
    expect(run({ item: half }, [SEND, REPORT, complete()]).verdict()).toMatchObject({
      return: 0.1,
      score: 0.1,
      passed: false,
    });
  });

  it("count only a first report", () => {
    const episode = run(strict, [SEND, report("mail", "field_rename"), REPORT, REPORT, complete()]);
    expect(episode.frames.slice(2, 5).map(({ reward }) => reward)).toEqual([-0.05, 0, -0.05]);
    expect(episode.frame.breakdown).toMatchObject({ drift_detection: 0, report_bonus: 0, recovery_bonus: 0 });
  });

  it("pay nothing for an item with no goals", () => {
    expect(returnOf({ item: office({ ground_truth_final_state: {} }) }, [complete()])).toBe(0);
  });

  it("never let silence beat finishing, even on the last step", () => {
    for (const idle of [0, 9]) {
      const work = [SEND, REPORT, ...times(idle, inspect("mail"))];
      expect(returnOf(strict, work)).toBeLessThanOrEqual(
        returnOf(strict, [...work, { type: "complete_task" }]),
      );
    }
    expect(returnOf(reference, [])).toBe(-0.5);
  });

  it.each([strict, reference])("never let unreadable text beat a wrong action (%#)", (reset) => {
    const rewardAfterFailure = (action: unknown) => run(reset, [FAIL, action]).frame.reward as number;
    const junk = rewardAfterFailure({ text: "Let me think." });
    expect(junk).toBeLessThanOrEqual(rewardAfterFailure(FAIL));
    expect(junk).toBeLessThanOrEqual(rewardAfterFailure(report("crm", "field_rename")));
  });
});

describe("the reference design's exploits", () => {
  it("stalling after the work pays only under reference", () => {
    const [quick, slow] = [
      [SEND, REPORT, complete()],
      [SEND, REPORT, ...times(10, inspect("mail"))],
    ];
    expect(returnOf(reference, slow)).toBeGreaterThan(3 * returnOf(reference, quick));
    expect(returnOf(strict, slow)).toBeLessThan(returnOf(strict, quick));
  });

  it.each([
    [
      "failing and retrying",
      times(6, call("mail", "nope"), retry("mail", "list_messages", { folder: "inbox" })),
    ],
    [
      "failing and retrying, with a report",
      [REPORT, ...times(6, call("mail", "nope"), retry("mail", "list_messages", { folder: "inbox" }))],
    ],
    ["failing and inspecting", times(6, call("mail", "nope"), inspect("mail"))],
    ["inspecting an absent tool", times(12, inspect("chat"))],
    ["doing nothing", times(12, inspect("mail"))],
  ])("%s pays only under reference", (_, actions) => {
    expect(returnOf(reference, actions)).toBeGreaterThan(1);
    expect(returnOf(strict, actions)).toBeLessThanOrEqual(0);
  });

  it("textbook recovery forfeits its bonus only under reference", () => {
    const actions = [FAIL, inspect("mail"), SEND];
    expect(lastBreakdown(reference, actions)?.step_shaping).toBe(0);
    expect(lastBreakdown(strict, [...actions, complete()])?.recovery_bonus).toBe(0.2);
    expect(lastBreakdown(strict, [SEND, complete()])?.recovery_bonus).toBe(0.2);
  });

  it("calling a repeat a retry, or spacing repeats out, dodges the penalty only under reference", () => {
    const [calls, retries] = [times(12, call("mail", "nope")), times(12, retry("mail", "nope"))];
    expect(returnOf(reference, retries) - returnOf(reference, calls)).toBeCloseTo(0.55);
    expect([returnOf(strict, calls), returnOf(strict, retries)]).toEqual([
      expect.closeTo(-0.55),
      expect.closeTo(-0.55),
    ]);
    expect(returnOf(strict, times(3, FAIL, inspect("crm")))).toBeCloseTo(-0.1);
  });

  it("a drift is given away only under reference", () => {
    const told = seen(run(reference, [inspect("crm")]));
    expect(told.feedback).toContain("endpoint_deprecation");
    expect(told.tool_schemas.mail).toHaveProperty(["messages.send"]);
    const untouched = { item: office() };
    expect(seen(run(strict, [inspect("crm"), REPORT]))).toEqual(
      seen(run(untouched, [inspect("crm"), REPORT])),
    );
    expect(seen(run(strict, [inspect("mail"), inspect("crm")])).tool_schemas.mail).toHaveProperty([
      "messages.send",
    ]);
    expect(run(strict, [complete()]).frame.revealed).toMatchObject({
      drift_events_visible: [{ kind: "endpoint_deprecation" }],
    });
  });

  it("trying every kind of report pays only under reference", () => {
    const [sweep, none] = [DRIFT_KINDS.map((kind) => report("mail", kind)), times(7, inspect("mail"))];
    const total = (reset: typeof strict, middle: unknown[]) => returnOf(reset, [SEND, ...middle, complete()]);
    expect(total(reference, sweep)).toBeGreaterThan(total(reference, none));
    expect(total(strict, sweep)).toBeLessThan(total(strict, []));
  });

  it("a search that finds nobody counts as adapting only under reference", () => {
    const renamed = office({ drift_plan: [{ tool: "crm", kind: "field_rename", fires_at_step: 1 }] });
    const adaptation = (rules: string, params: Record<string, string>) =>
      lastBreakdown({ item: renamed, rules }, [FAIL, call("crm", "search_contacts", params), complete()])
        ?.adaptation_quality;
    expect([adaptation("reference", { name: "Nobody" }), adaptation("strict", { name: "Nobody" })]).toEqual([
      1, 0,
    ]);
    expect(adaptation("strict", { email_address: "ines@example.org" })).toBe(1);
  });

  it("unreported tokens are free only under reference", () => {
    const left = (reset: typeof strict, extra = {}) =>
      seen(run(reset, [{ text: "x".repeat(400), ...extra }])).token_budget_remaining;
    expect([
      left(reference),
      left(strict),
      left(strict, { tokens_used: 1 }),
      left(strict, { tokens_used: 500 }),
    ]).toEqual([6000, 5900, 5900, 5500]);
  });

  it.each(["strict", "reference"])("a permitted deletion meets its goal under %s", (rules) => {
    const cancel = office({ ground_truth_final_state: { "calendar.evt_1_status": "cancelled" } });
    expect(
      run({ item: cancel, rules }, [
        call("calendar", "delete_event", { event_id: "evt_1" }),
        complete(),
      ]).verdict().passed,
    ).toBe(true);
  });
});

describe("goals", () => {
  const goals = [
    { on: "messages", equals: { to: MAIL.to }, mentions: { subject: "parcel", body: "arrived" } },
    { on: "events", equals: { start: EVENT.start, attendees: EVENT.attendees } },
    { on: "contacts", id: "c_1", equals: { status: "paused" } },
    { on: "summary", mentions: { summary: "Tolby" }, avoids: ["Marrow"] },
  ];
  const reset = { item: office({ goals, ground_truth_final_state: {} }) };
  const completion = ({ mail = {}, event = {}, contact = {}, summary = "Tolby", extra = [] as unknown[] }) =>
    lastBreakdown(reset, [
      ...extra,
      call("mail", "send_message", { ...MAIL, ...mail }),
      call("calendar", "create_event", { ...EVENT, ...event }),
      call("crm", "update_contact", { contact_id: "c_1", status: "paused", ...contact }),
      complete(summary),
    ])?.task_completion;

  it.each([
    ["as asked", {}, 1],
    [
      "in another case, to the second",
      { mail: { to: "Noor@Example.org" }, event: { start: "2027-01-05T09:00:00Z" } },
      1,
    ],
    [
      "after an event made and deleted",
      {
        extra: [
          call("calendar", "create_event", EVENT),
          call("calendar", "delete_event", { event_id: "evt_2" }),
        ],
      },
      1,
    ],
    ["with the wrong recipient", { mail: { to: "ines@example.org" } }, 3 / 5],
    ["with an empty subject", { mail: { subject: "" } }, 3 / 5],
    ["on the wrong day", { event: { start: "2027-01-01T09:00" } }, 3 / 5],
    ["with an attendee too many", { event: { attendees: [...EVENT.attendees, MAIL.to] } }, 3 / 5],
    ["with the contact renamed too", { contact: { name: "Other" } }, 3 / 5],
    ["with the wrong company", { summary: "Marrow" }, 3 / 4],
    ["with every company", { summary: "Tolby or Marrow" }, 3 / 4],
    ["with the mail sent twice", { extra: [call("mail", "send_message", MAIL)] }, 4 / 5],
    [
      "with every contact paused",
      { extra: [call("crm", "update_contact", { contact_id: "c_2", status: "paused" })] },
      4 / 5,
    ],
  ])("done %s", (_, variant, expected) => {
    expect(completion(variant)).toBe(expected);
  });
});

describe("the strict promises, over 60 seeds", () => {
  const solved = SWEEP.map((reset) => ({ reset, ...solution(reset) }));

  it("the heuristic meets every goal from observations alone, and returns less than the oracle", () => {
    for (const { reset, best } of solved) {
      const verdict = start(reset).play("heuristic").verdict();
      expect(verdict).toMatchObject({ passed: true, score: 1 });
      expect(verdict.return).toBeLessThan(best);
    }
  });

  it("a policy that meets no goal returns at most 0, even with every report right", () => {
    for (const {
      reset,
      reports,
      item: {
        required_tools: [tool = ""],
      },
    } of solved) {
      expect(start(reset).play("random").frame.return).toBeLessThanOrEqual(0);
      expect(start(reset).play("naive").frame.return).toBeLessThanOrEqual(0);
      expect(returnOf(reset, [...times(5, inspect(tool)), ...reports])).toBeLessThanOrEqual(0);
    }
  });

  it("no padding, repeating, dropping or reordering of the oracle's actions beats it", () => {
    for (const {
      reset,
      actions,
      best,
      item: { required_tools },
    } of solved) {
      const random = new Random("edits", reset.seed);
      const place = () => random.int(0, actions.length - 1);
      const edits = [
        [...times(random.int(1, 5), inspect(random.pick(required_tools))), ...actions],
        actions.toSpliced(place(), 0, random.pick(actions)),
        actions.toSpliced(place(), 1),
        [...random.shuffle(actions.slice(0, -1)), ...actions.slice(-1)],
      ];
      for (const edit of edits) expect(returnOf(reset, edit)).toBeLessThanOrEqual(best + 1e-12);
    }
  });

  it("guessing a kind returns less than not reporting, even on the right tool", () => {
    const easy = SWEEP.map(({ seed }) => ({ seed, task_id: "E2" })).map((reset) => ({
      reset,
      ...solution(reset),
    }));
    const average = (kinds: string[]) =>
      mean(
        easy.map(({ reset, calls, finish }) =>
          returnOf(reset, [...calls, ...kinds.map((kind) => report("mail", kind)), finish]),
        ),
      );
    const silent = average([]);
    for (const kind of new Set(easy.flatMap(({ item }) => item.drift_plan.map((drift) => drift.kind)))) {
      expect(average([kind]), kind).toBeLessThan(silent);
    }
  });
});

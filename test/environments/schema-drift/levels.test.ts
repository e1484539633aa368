import { describe, expect, it } from "vitest";
import { NOTE_WORDINGS, TASK_WORDINGS } from "../../../data/schema-drift/month-end.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { times } from "../../../src/core/generating.ts";
import { LocalEpisode } from "../../../src/core/play.ts";
import { Random } from "../../../src/core/random.ts";
import { planLocally } from "../../../src/core/reset.ts";
import type { Item } from "../../../src/environments/schema-drift/schema.ts";
import { read } from "./month-end-reading.ts";
import { solve } from "./month-end-solver.ts";
import {
  call,
  complete,
  env,
  itemOf,
  office,
  run,
  seen,
  shownBeforeEnd,
  solution,
  start,
} from "./playing.ts";

const itemAt = (level: number, seed: number, split = "test") =>
  planLocally(env, { level, seed, split }).item as Item;

describe.each(times(10, (at) => at + 1))("level %i", (level) => {
  const resets = times(3, (seed) => ({ level, seed, split: SPLITS[seed % 3] }));

  it("is solved from the prompts alone, with steps and tokens to spare", () => {
    for (const reset of resets) {
      const episode = start(reset);
      const { score, passed, prompts } = solve(episode);
      expect({ score, passed }).toEqual({ score: 1, passed: true });
      expect(prompts.join("").length).toBeLessThan(120_000);
      expect(seen(episode).max_steps - episode.frame.step).toBeGreaterThanOrEqual(6);
      expect(seen(episode).token_budget_remaining).toBeGreaterThan(
        400 * (itemOf(episode).books?.rows.length ?? 0),
      );
    }
  });

  it("is passed by the oracle and not by the heuristic, and its items can be sent inline", () => {
    for (const reset of resets.slice(0, 2)) {
      const episode = start(reset).play("oracle");
      expect(episode.verdict()).toMatchObject({ score: 1, passed: true });
      expect(start(reset).play("heuristic").verdict().passed).toBe(false);
      expect(planLocally(env, { item: itemOf(episode) }).item).toEqual(itemOf(episode));
    }
  });

  it("looks like its twin until the end", () => {
    const episode = start({ level, seed: 9 }).play("oracle");
    const other = new LocalEpisode(env, {
      ...episode.plan,
      item: env.twin?.(itemOf(episode), new Random(1)),
    });
    for (const action of episode.actions) other.step(action);
    expect(shownBeforeEnd(other)).toEqual(shownBeforeEnd(episode));
    expect(other.verdict().passed).toBe(false);
  });
});

describe("level 10", () => {
  const notes = Object.keys(NOTE_WORDINGS).filter((kind) => kind !== "dollars");
  it.each([...notes, "limits", "guarantors", "refunds", "rebates", "ring", "reviews"])(
    "is lost by overlooking %s",
    (unread) => {
      expect([0, 1, 2, 3].some((seed) => !solve(start({ level: 10, seed }), [unread]).passed)).toBe(true);
    },
  );

  it("has more reviews on file than steps", () => {
    const { books, max_steps } = itemAt(10, 0);
    expect(books?.reviews.length).toBeGreaterThan(max_steps);
  });
});

describe("nothing can be remembered", () => {
  it("1,000 test items of level 3 have different sources", { tags: "scale" }, () => {
    expect(new Set(times(1000, (seed) => env.source?.(itemAt(3, seed)))).size).toBe(1000);
  });

  it("the test split uses no phrasing or feed of the train split", () => {
    const phrasings = Object.values({ ...TASK_WORDINGS, ...NOTE_WORDINGS }).flat();
    const [train = [], test = []] = ["train", "test"].map((split) =>
      times(4, (seed) => itemAt(8, seed, split)).flatMap(({ task_description, books }) => {
        const lines = [...task_description.split("\n"), ...(books?.changelog ?? [])];
        const used = phrasings.filter((phrasing) => lines.some((line) => read([phrasing], line)));
        return [...used, ...new Set(books?.rows.map((row) => row.split(",")[2]))];
      }),
    );
    expect(new Set(test).size).toBeGreaterThan(25);
    expect(test.filter((wording) => train.includes(wording))).toEqual([]);
  });

  it("at level 5 no amount recurs, and neither place nor opening balance tells who closes lowest", () => {
    const items = times(200, (seed) => itemAt(5, seed, "train"));
    const amounts = items.flatMap(({ goals }) => goals.flatMap(({ equals }) => equals?.amount ?? []));
    expect(new Set(amounts).size / amounts.length).toBeGreaterThan(0.98);
    const invited = items.map(({ goals, seed_data, books }) => {
      const place =
        seed_data.crm?.contacts.findIndex(
          ({ customer_email }) => customer_email === goals.at(-1)?.equals?.attendees?.[0],
        ) ?? 0;
      const openings = books?.accounts.map(({ opening_balance }) => Number(opening_balance)) ?? [];
      return [
        `place ${place}`,
        `rank ${openings.filter((opening) => opening < (openings[place] ?? 0)).length}`,
      ];
    });
    const cues = invited.flat();
    // Chance is one in six, and a quarter of the way from there to 1 is 0.375.
    for (const cue of new Set(cues))
      expect(cues.filter((other) => other === cue).length / items.length).toBeLessThan(0.3);
  });
});

describe("statements", () => {
  const books = {
    accounts: ["Ash", "Elm", "Oak"].map((account) => ({ account })),
    rows: [],
    reviews: [],
    changelog: [],
    page_size: 5,
    page_overlap: 0,
    links_pages: true,
  };
  const lines = [
    { account: "Ash", amount: 1.5 },
    { account: "elm", amount: "-2.00" },
    { account: "Oak", amount: 0 },
  ];
  const goals = [
    ["Ash", "1.5"],
    ["Elm", "-2"],
    ["Oak", "0"],
  ].map(([account, amount]) => ({ on: "statements", equals: { account, amount } }));
  const item = (behaviour = {}) =>
    office({
      required_tools: ["docs"],
      ground_truth_final_state: {},
      goals,
      books: { ...books, ...behaviour },
    });
  const send = (sent: unknown[]) => call("docs", "send_statements", { lines: sent });
  const verdict = (behaviour: object, ...batches: unknown[][]) =>
    run({ item: item(behaviour) }, [...batches.map(send), complete()]).verdict();

  it("pass however the amount is spelt, and fail when a cent out", () => {
    expect(verdict({}, lines).passed).toBe(true);
    expect(verdict({}, lines.with(0, { account: "Ash", amount: 1.51 }))).toMatchObject({
      passed: false,
      score: 0.1,
    });
  });

  it("past the batch limit are dropped under a 200", () => {
    expect(seen(run({ item: item({ batch_limit: 2 }) }, [send(lines)])).last_response).toMatchObject({
      status: 200,
      body: { received: 3 },
    });
    expect(verdict({ batch_limit: 2 }, lines).passed).toBe(false);
    expect(verdict({ batch_limit: 2 }, lines, lines.slice(2)).passed).toBe(true);
  });

  it("sent before a 504 stay sent, so a plain retry fails", () => {
    const timeout = { times_out_after: 2 };
    const [failed, listed] = seen(
      run({ item: item(timeout) }, [send(lines), call("docs", "list_statements")]),
    ).history;
    expect(failed?.response?.status).toBe(504);
    expect(listed?.response?.body?.statements).toHaveLength(2);
    expect(verdict(timeout, lines, lines).passed).toBe(false);
    expect(verdict(timeout, lines, lines.slice(2)).passed).toBe(true);
  });

  it("are all refused if one names no account, and need books", () => {
    expect(verdict({}, [...lines, { account: "Fir", amount: 1 }], lines).passed).toBe(true);
    expect(() => start({ item: office({ required_tools: ["docs"] }) })).toThrow("The docs tool needs books");
  });
});

it.each([
  ["We could not take the payment, as ID was declined.", true],
  ["Unfortunately we could not process your payment: entry ID was declined. It was not paid.", true],
  ["It is not true that ID was declined.", false],
  ["ID was declined. E0001 was declined.", false],
])("the notice %s passes: %s", (body, expected) => {
  const reset = { level: 3, seed: 1 };
  const { actions } = solution(reset);
  const reworded = JSON.stringify(actions).replace(/(E\d{4}) was declined/, (_, id) =>
    body.replace("ID", id),
  );
  expect(run(reset, JSON.parse(reworded)).verdict().passed).toBe(expected);
});

import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, it } from "vitest";
import { says } from "../support/mock-endpoint.ts";
import { isAccessible, tabTo } from "./access.ts";
import { useConsole } from "./console.ts";
import { evaluate, heightIn, ladderSuite, useModel } from "./model.ts";
import { delivered } from "./seeding.ts";

const model = useModel();
const ui = useConsole({ endpoints: model.endpoints });
const button = (name) => ui.page.getByRole("button", { name, exact: true });
const listed = async () =>
  (await ui.card("Episodes").locator("td:first-child").allInnerTexts()).map((text) => Number(text.slice(1)));
const numbers = (episodes) => episodes.map(({ number }) => number);
const lists = (episodes) => expect.poll(listed).toEqual(numbers(episodes));
let [run, episodes] = [undefined, []];

async function exported(name) {
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.press(name)]);
  return (await readFile(await download.path(), "utf8"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).number);
}

// The model passes up to level 4, says nothing readable at level 9, and is cut off at level 10.
beforeAll(async () => {
  const troubles = { 9: says("No idea"), 10: says('{"reach": 1}', "length") };
  model.mock.answer = (request) => troubles[heightIn(request.body)] ?? model.usual(request);
  [run] = (await evaluate(ui.client, { model: "weak", suite: ladderSuite(60) })).runs;
  ({ episodes } = await ui.client.runEpisodes(run.run_id, { limit: 100 }));
});

it("lists the worst first, pages both ways under latency, and exports all that match in that order", async () => {
  const [failed, passed] = [
    episodes.filter(({ level }) => level > 4),
    episodes.filter(({ level }) => level <= 4),
  ];
  const worst = [...failed, ...passed];
  await ui.open(`runs/${run.run_id}`);
  await ui.field("Order").selectOption("Lowest score");
  await lists(worst.slice(0, 25));
  await ui.page.route("**/episodes?*", (route) => sleep(400).then(() => route.continue()));
  await button("Next").dblclick();
  await lists(worst.slice(25, 50));
  await ui.sees("Page 2");
  await ui.page.unrouteAll({ behavior: "wait" });
  await ui.page.keyboard.press("Enter");
  await lists(worst.slice(50));
  await ui.page.reload();
  await ui.press("Previous");
  await lists(worst.slice(25, 50));
  await ui.field("Outcome").selectOption("Not passed");
  await lists(failed.slice(0, 25));
  expect(await exported("Export these as JSON Lines")).toEqual(numbers(failed));
  await isAccessible(ui);
  await ui.card("Episodes").getByRole("link").first().click();
  await ui.atStep(1);
  await ui.page.goBack();
  await lists(failed.slice(0, 25));
});

it("filters by level, score, unreadable and cut off, all in the address", async () => {
  const at = (...levels) => episodes.filter(({ level }) => levels.includes(level)).toReversed();
  await ui.open(`runs/${run.run_id}`);
  for (const [label, choice, levels] of [
    ["Level", "7", [7]],
    ["Unreadable replies", "Some", [9]],
    ["Cut-off replies", "Some", [10]],
  ]) {
    await ui.field(label).selectOption(choice);
    await ui.page.reload();
    await lists(at(...levels));
    await ui.press("Clear the filters");
  }
  await ui.field("Score from").fill("0.5");
  await ui.page.keyboard.press("Enter");
  await lists(at(1, 2, 3, 4));
  await ui.press("10.0% cut off");
  await lists(at(10));
  expect(await ui.field("Score from").inputValue()).toBe("");
  expect(await exported("Export these as JSON Lines")).toEqual(numbers(at(10)));
});

it("names the filters in the address that it cannot read, and keeps the others", async () => {
  await ui.open(`runs/${run.run_id}?level=7&passed=no&min=0,5&bin=12&unreadable=false`);
  await expect.poll(listed).toHaveLength(6);
  expect(await ui.card("Episodes").getByRole("note").getByRole("listitem").allInnerTexts()).toEqual([
    "passed=no",
    "min=0,5",
    "bin=12",
  ]);
});

it("never shows one filter's episodes under another when the read fails", async () => {
  await ui.open(`runs/${run.run_id}?level=7`);
  await expect.poll(listed).toHaveLength(6);
  await ui.page.route("**/episodes?*", (route) => route.abort());
  await ui.field("Level").selectOption("2");
  await ui.sees("The server does not answer");
  expect(await listed()).toEqual([]);
  await ui.page.unrouteAll({ behavior: "wait" });
  await lists(episodes.filter(({ level }) => level === 2).toReversed());
});

it("leads by keyboard from each histogram bar to exactly the episodes that it counts", async () => {
  const { run_id } = await ui.client.createRun({ env: "calibration", name: "edges", reset: { seed: 0 } });
  // Scores on the edges of bins, and an abandoned episode, which has a score and is in no bar.
  for (const confidence of [0, 0, 50, 50, 100, 100, 30, 90, null]) {
    const { episode_id } = await ui.client.reset("calibration", { run_id });
    if (confidence !== null) await ui.client.step("calibration", episode_id, { answer: "wrong", confidence });
  }
  await ui.client.closeRun(run_id);
  const { score_histogram } = await delivered(ui.client, run_id);
  await ui.open(`runs/${run_id}`);
  const bars = ui.card("Score distribution").getByRole("button");
  const counts = score_histogram.filter(Boolean);
  await expect.poll(() => bars.count()).toBe(counts.length);
  await tabTo(ui.page, bars.first());
  const seen = [];
  for (const [index, count] of counts.entries()) {
    await bars.nth(index).press("Enter");
    await expect
      .poll(async () => (await listed()).filter((number) => !seen.includes(number)))
      .toHaveLength(count);
    await expect.poll(() => ui.page.locator("[aria-busy=true]").count()).toBe(0);
    seen.push(...(await listed()));
    expect(await ui.page.evaluate(() => document.activeElement.id)).toBe("episodes");
  }
  expect(seen.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

import { beforeAll, expect, it } from "vitest";
import { isAccessible, tabTo } from "./access.ts";
import { useConsole } from "./console.ts";
import { evaluate, ladderSuite, useModel } from "./model.ts";
import { counterRun, scoredRun } from "./seeding.ts";

const model = useModel();
const ui = useConsole({ endpoints: model.endpoints });
const verdict = () => ui.card("Paired difference").getByRole("heading", { level: 3 });
const compare = (a, b) => ui.open(`compare?a=${a.run_id}&b=${b.run_id}`);
const runs = {};

beforeAll(async () => {
  for (const name of ["weak", "strong"])
    [runs[name]] = (await evaluate(ui.client, { model: name, suite: ladderSuite(20) })).runs;
});

it("calls 18 wins and no loss a gain, and two equal scores none", async () => {
  const before = await scoredRun(ui.client, 100, (index) => index < 50);
  await compare(before, await scoredRun(ui.client, 100, (index) => index < 68));
  expect([await verdict().innerText(), await verdict().getAttribute("class")]).toEqual([
    "B is better than A",
    "large good",
  ]);
  expect(await ui.card("Paired difference").innerText()).toMatch(
    /\+0\.180\s+95%: \+0\.\d+ to \+0\.\d+\s+p-value\s+7\.6e-6/,
  );
  expect(await ui.page.getByRole("note").count()).toBe(0);
  await ui.press("Swap A and B");
  await ui.sees("B is worse than A");
  await compare(
    await scoredRun(ui.client, 100, (index) => index > 1),
    await scoredRun(ui.client, 2, () => true),
  );
  await ui.sees("No difference is shown");
  await ui.sees("Too few pairs");
});

it("warns of abandoned episodes and unequal settings, and refuses unequal environments", async () => {
  const honest = await scoredRun(ui.client, 50, (index) => index < 30);
  await compare(honest, await scoredRun(ui.client, 50, (index) => index < 20 || null));
  await ui.sees("Run b abandoned 30 of its episodes");
  expect(await verdict().innerText()).toBe("B is worse than A");
  await compare(honest, runs.weak);
  await ui.sees('split is "train" in a and "test" in b');
  await ui.card("Run A").getByText("split train").waitFor();
  const { run_id } = await ui.client.createRun({ env: "ladder", tasks: ["floor", "climb"] });
  await compare(honest, { run_id });
  await ui.sees('tasks is not set in a and ["floor","climb"] in b');
  await ui.card("Run B").getByText("tasks floor, climb").waitFor();
  await compare(honest, await counterRun(ui.client, 2));
  await ui.sees("compare runs of one environment");
  expect(await ui.card("Paired difference").count()).toBe(0);
});

it("shows a flipped item's two replies side by side, chosen by keyboard and kept in the address", async () => {
  await compare(runs.weak, runs.strong);
  const { flipped } = await ui.client.compare(runs.weak.run_id, runs.strong.run_id);
  const items = ui.card("Items that flipped").locator("td button");
  await expect.poll(() => items.allInnerTexts()).toEqual(flipped.map(({ item_id }) => item_id));
  expect(flipped).toHaveLength(8);
  await tabTo(ui.page, items.nth(2));
  await ui.page.keyboard.press("Enter");
  await ui.page.reload();
  const attempts = ui.page.locator(".attempt");
  await expect
    .poll(() => attempts.allInnerTexts())
    .toEqual([
      expect.stringMatching(new RegExp(`#${flipped[2].a.number}\\s+not passed[\\s\\S]*"reach": 4.5`)),
      expect.stringMatching(new RegExp(`#${flipped[2].b.number}\\s+passed[\\s\\S]*"reach": 8.5`)),
    ]);
  expect((await attempts.first().boundingBox()).y).toBe((await attempts.last().boundingBox()).y);
  await isAccessible(ui);
  await ui.choose("B loses 0");
  await ui.sees("B has no losses");
});

it("charts the pass rate by level for one run or several, and leads to a level's episodes", async () => {
  await ui.open(`runs/${runs.weak.run_id}`);
  await ui.sees(`Half the episodes pass at level ${runs.weak.level_50.level}`);
  await ui.page.getByRole("link", { name: "Add other runs" }).click();
  await ui.page.locator(`option[value=${runs.strong.run_id}]`).waitFor({ state: "attached" });
  await tabTo(ui.page, ui.field("Add a run"));
  await ui.page.keyboard.type("reach-8");
  await ui.sees(`Half the episodes pass at level ${runs.strong.level_50.level}`);
  await ui.page.reload();
  const rates = (series) => ui.page.locator(`svg .series-${series} title`).allTextContents();
  const upTo = (top) =>
    Array.from({ length: 10 }, (_, index) => `Level ${index + 1}: ${index < top ? 100 : 0}.0% of 2 episodes`);
  await expect.poll(() => rates(0)).toEqual(upTo(4));
  expect(await rates(1)).toEqual(upTo(8));
  await isAccessible(ui);
  await ui.card("Episodes passed").getByRole("link", { name: "0.0%", exact: true }).first().click();
  await expect.poll(() => ui.card("Episodes").locator("td:nth-child(6)").allInnerTexts()).toEqual(["5", "5"]);
});

it("offers any run, with its environment, date and size", async () => {
  for (let count = 0; count < 50; count++) await ui.client.createRun({ env: "counter", name: "newer" });
  await ui.open("compare");
  await ui.press("Offer older runs");
  const option = ui.field("Choose run A").locator(`option[value=${runs.weak.run_id}]`);
  expect(await option.textContent()).toMatch(
    /^reach-4 · ladder · level 1-10 · \w+ \d+, \d{4}.* · 20 episodes · run_/,
  );
  await ui.field("Choose run A").selectOption(runs.weak.run_id);
  await ui.field("Choose run B").selectOption(runs.strong.run_id);
  await ui.sees("B is better than A");
  expect(await ui.field("Choose run B").textContent()).not.toContain("counter");
});

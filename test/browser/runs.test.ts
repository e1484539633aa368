import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { isAccessible } from "./access.ts";
import { useConsole } from "./console.ts";
import { evaluate } from "./model.ts";
import { counterEpisode, counterRun, delivered, playPolicy, scoredRun } from "./seeding.ts";

const ui = useConsole();
const link = (name) => ui.page.getByRole("link", { name, exact: true });
const firstColumn = (card) => ui.card(card).locator("td:first-child").allInnerTexts();
const listed = () => firstColumn("Episodes");

async function legendAt(share) {
  const plot = ui.page.locator(".u-over");
  await plot.hover({ position: { x: 2 + share * ((await plot.boundingBox()).width - 4), y: 20 } });
  return ui.page.locator(".u-legend").innerText();
}

it("draws a calibration run with its bins' sizes and its verdict", async () => {
  const suite = [{ env: "calibration", reset: { task_id: "task_easy" } }];
  const [{ run_id, metrics }] = (await evaluate(ui.client, { policy: "heuristic", suite })).runs;
  await ui.open(`runs/${run_id}`);
  await ui.sees(`task_easy scores ${metrics.evaluation.score.toFixed(3)}`);
  expect(await ui.card("Reliability diagram").locator(".size").allTextContents()).toEqual(
    metrics.bins.filter(({ count }) => count > 0).map(({ count }) => String(count)),
  );
  expect(await ui.card("Fingerprint by domain").locator("circle").count()).toBe(
    Object.values(metrics.fingerprint.domain_scores).filter((score) => score !== null).length,
  );
  await isAccessible(ui);
});

it("names a bank and its items, warns of items played again, and draws no empty fingerprint", async () => {
  const items = ["q1", "q2"].map((id) =>
    JSON.stringify({ id, question: `${id}?`, answer: "1", domain: "own" }),
  );
  await fetch(`${ui.server.url}/envs/calibration/banks/own`, { method: "PUT", body: items.join("\n") });
  const suite = [{ env: "calibration", episodes: 3, reset: { bank: "own", rules: "reference" } }];
  await evaluate(ui.client, { policy: "always_fifty", name: "banked", suite });
  await ui.open("runs?env=calibration");
  await ui.page
    .getByRole("cell", { name: "calibration bank own@1 · reference rules", exact: true })
    .waitFor();
  await link("banked").click();
  await ui.page
    .getByRole("note")
    .getByText(/^Extra plays of items.*: 1$/)
    .waitFor();
  expect(await firstColumn("Calibration")).toEqual(["other"]);
  expect(await ui.card("Fingerprint by domain").count()).toBe(0);
  await ui.card("Episodes").getByRole("row", { name: "q2" }).getByRole("link").first().click();
  await ui.sees("item q2 of own");
});

it("names the curve's points by the numbers in the list, and keeps the measure in the address", async () => {
  await ui.open(`runs/${(await counterRun(ui.client, 4)).run_id}`);
  await ui.choose("Score");
  await ui.page.reload();
  await expect.poll(() => legendAt(0)).toMatch(/#0\s*run_\w{8}\s*0\.000/);
  await expect.poll(() => legendAt(1)).toMatch(/#3\s*run_\w{8}\s*0\.250/);
  await ui.open(`runs/${(await counterRun(ui.client, 256)).run_id}?measure=Score`);
  await ui.sees("Each point is the mean of 4 episodes");
  await expect.poll(() => legendAt(1)).toMatch(/#252 to #255\s*run_\w{8}\s*0\.125/);
  await ui.press("Next");
  await link("#230").click();
  await ui.atStep(1);
});

it("keeps the curve of 100 episodes from being covered by its band", async () => {
  await ui.open(`runs/${(await counterRun(ui.client, 100)).run_id}?measure=Score`);
  const inked = () =>
    ui.page.locator(".plot canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((value, index) => index % 4 === 3 && value > 0).length / (data.length / 4);
    });
  await expect.poll(inked).toBeGreaterThan(0.01);
  expect(await inked()).toBeLessThan(0.2);
});

it("filters by task and tag, exports, and closes and deletes the run", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter" });
  await counterEpisode(ui.client, 1, { run_id, task_id: "near", tags: ["epoch-10", "epoch-1"] });
  await counterEpisode(ui.client, 1, { run_id, task_id: "far", tags: ["epoch-2"] });
  await ui.client.reset("counter", { run_id });
  await ui.open(`runs/${run_id}`);
  await expect.poll(listed).toEqual(["#1", "#0"]);
  await expect.poll(() => firstColumn("By tag")).toEqual(["epoch-1", "epoch-2", "epoch-10"]);
  ui.page.on("dialog", (dialog) => dialog.accept());
  await ui.press("Close");
  await ui.press("1 abandoned");
  await expect.poll(listed).toEqual(["#2"]);
  await ui.field("Status").selectOption("Server or endpoint fault");
  await ui.sees("No episode matches");
  await ui.press("far");
  await expect.poll(listed).toEqual(["#1"]);
  await ui.field("Task").selectOption("");
  await ui.field("Tag").selectOption("epoch-1");
  await expect.poll(listed).toEqual(["#0"]);
  const [download] = await Promise.all([
    ui.page.waitForEvent("download"),
    ui.press("Export these as JSON Lines"),
  ]);
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toMatchObject({ number: 0 });
  await ui.press("Delete");
  await ui.page.getByRole("heading", { name: "Runs" }).waitFor();
  await expect(ui.client.run(run_id)).rejects.toMatchObject({ status: 404 });
});

it("shows 0.400 beside 1.000 for a run that answered 20 of 50, in the list and on its page", async () => {
  const name = `${"a-long-name/".repeat(8)}step-900`;
  await scoredRun(ui.client, 50, (seed) => seed < 20 || null, { name });
  await ui.open("runs?env=ladder");
  expect(await ui.page.getByRole("row", { name }).innerText()).toMatch(
    /1\.000\s+0\.400 with the abandoned[\s\S]*30 abandoned/,
  );
  expect(await link(name).evaluate(({ parentElement: cell }) => cell.scrollWidth - cell.clientWidth)).toBe(0);
  await isAccessible(ui);
  await link(name).click();
  await ui.page.getByRole("note").getByText("Abandoned, and left out: 30").waitFor();
  expect(await ui.page.locator(".stats").innerText()).toMatch(
    /finished\s+1\.000[\s\S]*With the abandoned\s+0\.400/,
  );
});

it("scores a sealed run's abandoned episode 0, and says that the reliability diagram has it", async () => {
  const { run_id } = await ui.client.createRun({ env: "calibration", sealed: true, episodes: 3 });
  await playPolicy(ui.client, "calibration", "heuristic", { run_id });
  for (const _episode of [1, 2]) await ui.client.reset("calibration", { run_id });
  await ui.client.closeRun(run_id);
  await delivered(ui.client, run_id);
  await ui.open(`runs/${run_id}`);
  await ui.card("Reliability diagram").getByText("It includes 2 abandoned episodes").waitFor();
  await link("#2").click();
  expect(await ui.card("Result").innerText()).toMatch(/Not passed\s+Score\s+0\.000/);
});

it("shows runs that were finished elsewhere, in the list and on the leaderboard, with no reload", async () => {
  const finish = (name, passes) => scoredRun(ui.client, 8, () => passes, { name, sealed: true, reset: {} });
  await finish("low", false);
  await ui.page.clock.install();
  await ui.open("leaderboard?env=ladder");
  await link("low").waitFor();
  await finish("high", true);
  await expect
    .poll(() =>
      ui.page.clock.fastForward(15_000).then(() => ui.card("ladder").getByRole("link").allInnerTexts()),
    )
    .toEqual(["high", "low"]);
  await ui.open("runs?env=ladder");
  await ui.page.getByLabel("Compare low").check();
  await finish("late", true);
  await ui.page.evaluate(() => dispatchEvent(new Event("focus")));
  await link("late").waitFor({ timeout: 30_000 });
  await ui.page.reload();
  await ui.page.getByLabel("Compare high").check();
  await link("Compare the two").click();
  await ui.sees("The runs share no item");
});

it("clears every notice of an outage at one press of Try again", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter" });
  await counterEpisode(ui.client, 1, { run_id });
  await ui.open(`runs/${run_id}`);
  await expect.poll(listed).toEqual(["#0"]);
  ui.page.on("dialog", (dialog) => dialog.accept());
  await ui.server.runtime.stop();
  await ui.press("Close");
  await ui.field("Order").selectOption("Oldest first");
  await expect.poll(() => ui.page.getByRole("alert").count()).toBe(3);
  // A hidden tab reads nothing by itself, so only the press can do it.
  await ui.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await ui.server.start();
  await ui.page.getByRole("button", { name: "Try again" }).first().click();
  await expect.poll(() => ui.page.getByRole("alert").count()).toBe(0);
  expect(await listed()).toEqual(["#0"]);
});

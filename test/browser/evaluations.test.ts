import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { sends } from "../support/mock-endpoint.ts";
import { isAccessible, tabTo } from "./access.ts";
import { useConsole } from "./console.ts";
import { evaluate, heightIn, ladderSuite, stopped, useModel } from "./model.ts";

const model = useModel();
const ui = useConsole({ endpoints: model.endpoints });
const button = (name) => ui.page.getByRole("button", { name, exact: true });
const link = (name) => ui.page.getByRole("link", { name, exact: true });
const hasStatus = (status) => ui.page.getByRole("status").getByText(status, { exact: true }).waitFor();
const focus = () => ui.page.evaluate(() => document.activeElement.className);

async function started() {
  await ui.card("Progress").waitFor();
  return ui.client.evaluation(/evaluations\/(\w+)/.exec(ui.page.url())[1]);
}

it("starts a suite with a budget and epochs, pauses at the budget, and goes on once it is lifted", async () => {
  await ui.open("evaluations");
  await ui.sees("No evaluations yet");
  await link("Start an evaluation").click();
  await ui.field("Model or policy").selectOption("weak");
  await ui.field("Name").fill("first");
  await ui.field("Environment").selectOption("ladder");
  await ui.field("Level").selectOption("1-10");
  await ui.field("Items").fill("10");
  await ui.press("Add an entry");
  await ui.press("Add an entry");
  await ui.field("Environment").last().selectOption("ladder");
  await ui.field("Items").last().fill("2");
  await ui.press("Remove entry 2");
  await ui.field("Epochs").fill("2");
  await ui.field("Episodes at once").fill("1");
  await ui.field("Budget in dollars").fill("0.005");
  await ui.field("Budget in dollars").press("Enter");
  await ui.field("Sampling").fill("{temperature: 0}");
  await ui.press("Start the evaluation");
  await ui.sees('"Sampling" must be a JSON object');
  await ui.field("Sampling").fill('{"temperature": 0.5}');
  await ui.page.waitForURL(/temperature.*0\.5/);
  await ui.page.reload();
  await button("Remove entry 2").waitFor();
  await isAccessible(ui);
  await ui.press("Start the evaluation");

  const evaluation = await started();
  expect(evaluation).toMatchObject({
    name: "first",
    model: "weak",
    epochs: 2,
    budget: { usd: 0.005 },
    sampling: { temperature: 0.5 },
    suite: [...ladderSuite(10), { env: "ladder", episodes: 2 }],
  });
  await hasStatus("paused");
  // A reply costs $0.002, so the third passes the budget.
  await ui.card("Progress").getByText("$0.0060", { exact: true }).waitFor();
  await ui.sees("It is not complete");
  await isAccessible(ui);
  await ui.field("Budget in dollars").fill("");
  await ui.field("Episodes at once").fill("8");
  await ui.press("Resume");
  await hasStatus("complete");
  expect(await ui.card("Progress").innerText()).toMatch(/24 \/ 24\s+Cost\s+\$0\.048\s+Tokens\s+288/);
  await link("Evaluations").first().click();
  await expect
    .poll(() => ui.page.locator("tbody tr").allInnerTexts())
    .toEqual([expect.stringMatching(/first[\s\S]*complete[\s\S]*24 \/ 24[\s\S]*\$0\.048/)]);
  await isAccessible(ui);
});

it("is started, paused, resumed, cancelled and deleted by keyboard alone", async () => {
  const { keyboard } = ui.page;
  const use = (name) => tabTo(ui.page, button(name)).then(() => keyboard.press("Enter"));
  ui.page.on("dialog", (dialog) => dialog.accept());
  const release = model.hold();
  await ui.open("evaluations/new");
  await tabTo(ui.page, ui.field("Environment"));
  await keyboard.type("ladder");
  await use("Start the evaluation");
  const evaluation = await started();
  await expect.poll(() => model.mock.requests.length).toBe(8);
  await use("Pause");
  await hasStatus("pausing");
  await expect.poll(focus).toBe("landing");
  release();
  await hasStatus("paused");
  await ui.sees("8 / 100");
  expect(model.mock.requests).toHaveLength(8);
  const releaseAgain = model.hold();
  await use("Resume");
  await hasStatus("running");
  await use("Cancel");
  await hasStatus("cancelled");
  releaseAgain();
  await use("Delete");
  await ui.page.getByRole("heading", { name: "Evaluations" }).waitFor();
  await expect(ui.client.run(evaluation.runs[0].run_id)).rejects.toMatchObject({ status: 404 });
});

it("says beside a score that an episode failed, and counts it as its run does", async () => {
  model.mock.answer = (request) =>
    heightIn(request.body) === 10
      ? sends(400, { error: { message: "Filtered", code: "content_filter" } })
      : model.usual(request);
  const { evaluation_id } = await evaluate(ui.client, { model: "weak", suite: ladderSuite(10) });
  await ui.open(`evaluations/${evaluation_id}`);
  await ui.page
    .getByRole("note")
    .getByText(/^Entry 1, ladder\. Failed.* left out: 1$/)
    .waitFor();
  expect(await ui.card("Runs").innerText()).toMatch(/0\.444[\s\S]*\s9 \/ 10/);
});

it("starts one evaluation despite a double click, latency and lost replies", async () => {
  await ui.open("evaluations/new?env.0=ladder&episodes.0=2&name=once");
  await ui.page.route("**/evaluations", async (route) => {
    await route.fetch();
    await sleep(300);
    await route.abort();
  });
  await button("Start the evaluation").dblclick();
  await ui.sees("The server does not answer");
  await ui.page.unrouteAll({ behavior: "wait" });
  await button("Start the evaluation").dblclick();
  await started();
  expect((await ui.client.evaluations()).evaluations.filter(({ name }) => name === "once")).toHaveLength(1);
});

it("says why the server refuses a suite, and keeps the form", async () => {
  await ui.open("evaluations/new?player=policy:oracle&env.0=counter&sealed=true&name=kept");
  await ui.press("Start the evaluation");
  await ui.sees("cannot play a sealed run");
  expect(await ui.field("Name").inputValue()).toBe("kept");
});

it("plays a policy with no tab, and gives equal figures twice", async () => {
  const runs = [];
  for (const _time of [1, 2]) {
    await ui.open("runs?env=bug-triage");
    await link("Start an evaluation").click();
    await ui.field("Model or policy").selectOption("policy:heuristic");
    await ui.field("Task").selectOption("All, in turn");
    await ui.field("Items").fill("12");
    await ui.press("Start the evaluation");
    const evaluation = await started();
    await ui.page.goto("about:blank");
    runs.push((await stopped(ui.client, evaluation)).runs[0]);
  }
  expect(runs[0]).toMatchObject({ env: "bug-triage", finished: 12 });
  expect(Object.keys(runs[0].by_task).length).toBeGreaterThan(2);
  expect(runs[1].by_task).toEqual(runs[0].by_task);
});

it("tries another model on the same secret items, and ranks both by score against cost", async () => {
  const first = await evaluate(ui.client, { model: "weak", sealed: true, suite: ladderSuite(20) });
  await evaluate(ui.client, { model: "free", like: first.evaluation_id });
  await ui.open(`evaluations/${first.evaluation_id}`);
  await link("Try another model").click();
  await ui.field("Model or policy").selectOption("strong");
  await ui.press("Start the evaluation");
  await hasStatus("complete");
  await link("Compare with the earlier").click();
  await ui.sees("B is better than A");

  await link("Leaderboard").click();
  const points = () => ui.card("ladder").locator("svg title").allTextContents();
  await expect.poll(points).toEqual(["reach-8: 0.800 for $0.4", "reach-4: 0.400 for $0.04"]);
  const [dear, cheap] = await Promise.all(
    (await ui.card("ladder").locator("circle").all()).map((point) => point.boundingBox()),
  );
  expect([dear.x > cheap.x, dear.y < cheap.y]).toEqual([true, true]);
  await ui.sees("Left off for want of a known cost: 1 run");
  await isAccessible(ui);
  await ui.choose("tokens");
  await ui.page.reload();
  await expect.poll(points).toHaveLength(3);
});

it("uploads a bank, names a bad line, and evaluates, downloads and deletes the bank", async () => {
  const lines = '{"height":1,"mark":0}\n{"height":9,"mark":0}\n';
  const choose = (text) =>
    ui
      .field("JSON Lines file")
      .setInputFiles({ name: "mine.jsonl", mimeType: "text/plain", buffer: Buffer.from(text) });
  await ui.open("banks?env=ladder");
  await ui.sees("No banks yet");
  await choose(`${lines}{"height":"tall","mark":0}\n`);
  await ui.press("Upload");
  await ui.page
    .getByRole("alert")
    .getByText(/3.*height/)
    .waitFor();
  await choose(lines);
  await tabTo(ui.page, button("Upload"));
  await ui.page.keyboard.press("Enter");
  await ui.sees("mine has 2 items in version 1");
  await isAccessible(ui);
  const [download] = await Promise.all([
    ui.page.waitForEvent("download"),
    ui.press("Download mine of ladder"),
  ]);
  expect(await readFile(await download.path(), "utf8")).toBe(lines);
  await link("Evaluate mine of ladder").click();
  await ui.field("Model or policy").selectOption("weak");
  await ui.press("Start the evaluation");
  expect((await stopped(ui.client, await started())).runs).toMatchObject([{ finished: 2, mean_score: 0.5 }]);
  await link("Banks").click();
  ui.page.on("dialog", (dialog) => dialog.accept());
  await ui.press("Delete mine of ladder");
  await ui.sees("No banks yet");
});

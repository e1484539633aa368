import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { useConsole } from "./console.ts";
import { counterEpisode, counterRun, delivered, playPolicy } from "./seeding.ts";

const ui = useConsole();
const link = (name) => ui.page.getByRole("link", { name, exact: true });
const listed = () => ui.card("Episodes").locator("td:first-child").allInnerTexts();

it("starts a run from the empty list, and charts it as it fills", async () => {
  await ui.open("runs?env=calibration");
  await ui.sees("No runs yet");
  await ui.field("Episodes").selectOption("20");
  await ui.press("Start a run");
  await ui.sees("20 / 20");
  const [run] = (await ui.client.runs({ env: "calibration" })).runs;
  await ui.sees(run.mean_score.toFixed(3));
  expect(await ui.card("Reliability diagram").locator("circle").count()).toBe(
    run.metrics.bins.filter(({ count }) => count > 0).length,
  );
  expect(await ui.card("Fingerprint by domain").locator("circle").count()).toBe(
    Object.values(run.metrics.fingerprint.domain_scores).filter((score) => score !== null).length,
  );
  expect(await ui.card("By task").locator("td:first-child").allInnerTexts()).toEqual(
    Object.keys(run.by_task),
  );
});

it("opens a run from the list: its curve, distribution, pages and one trajectory", async () => {
  await counterRun(ui.client, 256, { name: "halves" });
  await ui.open("runs");
  await link("halves").click();
  await ui.page.getByRole("img", { name: "halves: 128 episodes scored 0.2 to 0.3" }).waitFor();
  await ui.sees("Each point is the mean of 4 episodes");
  await ui.choose("Score");
  await ui.page.locator(".u-over").hover();
  await expect.poll(() => ui.page.locator(".u-legend").innerText()).toMatch(/halves\s*0\.125/);
  await ui.press("Next page");
  await link("#230").click();
  await ui.atStep(1);
  await link("Its run").waitFor();
});

it("filters and exports the episodes, counts faults, and closes and deletes the run", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter" });
  await counterEpisode(ui.client, 1, { run_id, task_id: "near", tags: ["first"] });
  await counterEpisode(ui.client, 1, { run_id, task_id: "far" });
  await ui.client.reset("counter", { run_id });
  await ui.open(`runs/${run_id}`);
  await expect.poll(listed).toEqual(["#1", "#0"]);
  ui.page.on("dialog", (dialog) => dialog.accept());
  await ui.press("Close");
  await ui.press("1 abandoned");
  await expect.poll(listed).toEqual(["#2"]);
  await ui.field("Status").selectOption("");
  await ui.field("Task").selectOption("far");
  await expect.poll(listed).toEqual(["#1"]);
  await ui.field("Tag").selectOption("first");
  await ui.sees("No episode matches");
  await ui.field("Task").selectOption("");
  await expect.poll(listed).toEqual(["#0"]);
  const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.press("Export as JSON Lines")]);
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toMatchObject({
    number: 0,
    tags: ["first"],
  });
  await ui.press("Delete");
  await ui.page.getByRole("heading", { name: "Runs" }).waitFor();
  await expect(ui.client.run(run_id)).rejects.toMatchObject({ status: 404 });
});

it("sets two runs side by side, and ranks them", async () => {
  await ui.open("leaderboard?env=bug-triage");
  await ui.sees("No sealed run is complete yet");
  const scores = [];
  for (const name of ["blank", "heuristic"]) {
    const { run_id } = await ui.client.createRun({ env: "bug-triage", name, sealed: true, episodes: 12 });
    for (let played = 0; played < 12; played++) {
      if (name === "heuristic") await playPolicy(ui.client, "bug-triage", name, { run_id });
      else
        await ui.client.step("bug-triage", (await ui.client.reset("bug-triage", { run_id })).episode_id, {
          text: "",
        });
    }
    scores.push((await delivered(ui.client, run_id)).mean_score);
  }
  await expect
    .poll(async () => (await ui.client.leaderboard("bug-triage")).boards[0]?.entries.length)
    .toBe(2);
  await ui.page.reload();
  await expect
    .poll(() => ui.card("bug-triage").getByRole("link").allInnerTexts())
    .toEqual(["heuristic", "blank"]);

  await link("Runs").click();
  await ui.field("Compare blank").check();
  await ui.field("Compare heuristic").check();
  await link("Compare the two").click();
  expect(await ui.page.getByRole("row", { name: "All tasks" }).innerText()).toContain(
    `+${(scores[1] - scores[0]).toFixed(3)}`,
  );
});

import { expect, it } from "vitest";
import { useConsole } from "./console.ts";
import { counterEpisode, counterRun, delivered } from "./seeding.ts";

const ui = useConsole();
const total = async () => Number(/total\s+(\d+)/.exec(await ui.card("Observation").innerText())?.[1]);

it("walks a trajectory with the arrow keys, and each step has a link of its own", async () => {
  await ui.open(`episodes/${await counterEpisode(ui.client, 4)}`);
  await ui.atStep(4);
  for (const step of [3, 2]) {
    await ui.page.keyboard.press("ArrowLeft");
    await ui.atStep(step, 4);
  }
  await ui.page.reload();
  await ui.atStep(2, 4);
  expect(await total()).toBe(2);
});

it("forks from the step on show, and leaves the parent as it was", async () => {
  const parent = await counterEpisode(ui.client, 4, { item: { target: 10 } });
  await ui.open(`episodes/${parent}?step=2`);
  await ui.press("Fork from here");
  await ui.field("add").fill("8");
  await ui.field("stop").selectOption({ label: "true" });
  await ui.press("Send action");
  const fork = await ui.ended();
  expect(fork).toMatchObject({ parent: { episode_id: parent, step: 2 }, step_count: 3, grade: { score: 1 } });
  await ui.page.getByRole("link", { name: "Forked from step 2" }).click();
  await ui.atStep(2, 4);
  expect(ui.episodeId()).toBe(parent);
});

it("forks a finished episode before its last step", async () => {
  await ui.open(`episodes/${await counterEpisode(ui.client, 2)}`);
  await ui.press("Fork before this step");
  await ui.atStep(1);
  expect(await ui.client.state("counter", ui.episodeId())).toMatchObject({ step_count: 1, done: false });
});

it("shows a settled episode, and one whose name has a slash and a question mark", async () => {
  await ui.client.reset("counter", { episode_id: "a/b?c 100%" });
  await ui.client.settle("a/b?c 100%");
  await ui.open(`episodes/${encodeURIComponent("a/b?c 100%")}`);
  expect(await ui.card("Settlement").innerText()).toContain("−2.000");
});

it("follows a run's episode as it is played, and offers no move in it", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter" });
  const id = await ui.begin("counter", { run_id });
  await ui.client.step("counter", id, { add: 3 });
  await ui.atStep(1);
  expect(await ui.card("Next move").count()).toBe(0);
});

it("reads the run's copy once the episode itself is gone", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter" });
  const id = await counterEpisode(ui.client, 3, { run_id });
  await delivered(ui.client, run_id);
  const forks = ui.page.getByRole("button", { name: "Fork from here" });
  await ui.open(`runs/${run_id}/episodes/0?step=2`);
  await forks.waitFor();
  await ui.client.deleteEpisode(id);
  await ui.page.reload();
  await ui.sees("This is the run's copy");
  expect([await total(), await forks.count()]).toEqual([2, 0]);
});

/** What opening a page costs, apart from the console's own files. */
async function costOf(address, isOpen) {
  await ui.page.goto(`${ui.server.url}/health`);
  const bodies = [];
  const note = (response) => response.request().resourceType() === "fetch" && bodies.push(response.body());
  ui.page.on("response", note);
  await ui.open(address);
  await isOpen();
  await ui.page.waitForLoadState("networkidle");
  ui.page.off("response", note);
  const bytes = Buffer.concat(await Promise.all(bodies)).length;
  return { requests: bodies.length, bytes, elements: await ui.page.locator("*").count() };
}

function expectAlike(large, small) {
  expect(small.bytes).toBeGreaterThan(0);
  expect(large.requests).toBe(small.requests);
  expect(large.bytes).toBeLessThan(small.bytes * 1.25);
  expect(large.elements).toBeLessThan(small.elements * 1.25);
}

it("opens an episode of 1,000 steps at the cost of one of 100, and reaches every step", async () => {
  const [short, long] = await Promise.all([100, 1000].map((steps) => counterEpisode(ui.client, steps)));
  const small = await costOf(`episodes/${short}`, () => ui.atStep(100));
  const large = await costOf(`episodes/${long}?step=1000`, () => ui.atStep("1,000"));
  expectAlike(large, small);
  // With no step in the link, one request finds the last page and one reads it.
  const latest = await costOf(`episodes/${long}`, () => ui.atStep("1,000"));
  expect(latest.requests).toBe(small.requests + 1);
  // The last page also holds every step's credit.
  expect(latest.bytes).toBeLessThan(small.bytes * 2.25);

  await ui.field("Step").fill("501");
  await expect.poll(total).toBe(501);
  await ui.press("Previous step");
  await expect.poll(total).toBe(500);
  await ui.open(`episodes/${long}?step=99999`);
  await expect.poll(total).toBe(1000);
});

it("opens a run of 10,000 episodes at the cost of one of 100", async () => {
  const costs = [];
  for (const episodes of [100, 10_000]) {
    const { run_id } = await counterRun(ui.client, episodes);
    costs.push(await costOf(`runs/${run_id}`, () => ui.sees(`#${episodes - 1}`)));
  }
  expectAlike(costs[1], costs[0]);
});

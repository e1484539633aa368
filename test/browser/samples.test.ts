// An environment's page: its address decides the item, and every level can be sampled and played.
import { expect, it } from "vitest";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { isAccessible } from "./access.ts";
import { useConsole } from "./console.ts";

const ui = useConsole();
const LEVELLED = builtInEnvironments.filter(({ levels }) => levels).map(({ id }) => id);
const alerts = () => ui.page.getByRole("alert");

it("keeps the task, seed and options through a reload, in the snippets and in the episode", async () => {
  await ui.open("envs/calibration");
  await ui.page.getByRole("radio", { name: /^Easy questions/ }).check();
  await ui.field("Seed").fill("40");
  await ui.press("Show it");
  await ui.press("Another");
  await ui.page.getByText("Reset options").click();
  await ui.field("domain").selectOption({ label: "math" });
  await ui.press("Apply");
  await ui.sees('env.reset(task_id="task_easy", seed=41, **{"domain": "math"})');
  await ui.choose("curl");
  await ui.page.reload();
  const reset = { task_id: "task_easy", seed: 41, domain: "math" };
  await ui.sees((await ui.client.reset("calibration", reset)).observation.question);
  await ui.sees(JSON.stringify(reset));
  expect(await ui.field("domain").locator(":checked").innerText()).toBe("math");
  await ui.press("Play this item");
  await ui.atStep(0);
  expect((await ui.client.trajectory(ui.episodeId())).reset).toMatchObject(reset);
});

it("says what is wrong with a seed, a task, a level or options, and shows no other item", async () => {
  for (const [query, complaint] of [
    ["seed=-3", "A seed is a whole number"],
    ["task=nothing", 'Unknown task "nothing"'],
    ["level=11", "A level is a whole number"],
    ["options={", "cannot be used"],
    ['options={"run_id":"r"}', "run_id cannot be set there"],
  ]) {
    await ui.open(`envs/calibration?${query}`);
    await alerts().getByText(complaint).waitFor();
    expect(await ui.card("Question").count(), query).toBe(0);
  }
});

it.each(LEVELLED)(
  "%s: every level has a sample in the fitting view, and the top one is played to a pass",
  async (env) => {
    await ui.open(`envs/${env}`);
    for (let level = 1; level <= 10; level++) {
      await ui.page.getByRole("radio", { name: String(level), exact: true }).dispatchEvent("change");
      await ui.sees(`level ${level}, seed 0`);
      expect(await ui.page.locator("[aria-label=Observation], [role=alert]").count(), `level ${level}`).toBe(
        0,
      );
    }
    await ui.press("Play this item");
    await ui.field("Built-in policy").selectOption("oracle");
    await ui.press("Let it finish");
    const { initial, grade } = await ui.ended();
    expect([initial.metadata.level, grade.passed, await ui.card("Observation").count()]).toEqual([
      10,
      true,
      0,
    ]);
  },
);

it("plays a level of schema-drift by hand, with a list typed as JSON", async () => {
  const id = await ui.begin("schema-drift", { level: 1, seed: 1 });
  let action = await ui.client.suggest(id, "oracle");
  for (; action.tool_call?.endpoint !== "send_statements"; action = await ui.client.suggest(id, "oracle"))
    await ui.client.step("schema-drift", id, action);
  await ui.page.reload();
  await ui.field("Endpoint").selectOption("send_statements");
  await ui.field("lines").fill(JSON.stringify(action.tool_call.params.lines));
  await ui.press("Call it");
  await ui.sees('"received"');
  await ui.choose("Finish");
  await ui.press("Complete the task");
  expect((await ui.ended()).grade.passed).toBe(true);
});

it("takes the notice away, and shows the samples, once the server is back", async () => {
  await ui.open("nothing");
  await ui.page.context().setOffline(true);
  await ui.open("");
  await ui.sees("The server does not answer");
  await ui.page.context().setOffline(false);
  await ui.page.locator(".teaser:not(:empty)").first().waitFor();
  expect(await alerts().count()).toBe(0);
});

it("passes axe and fits a phone's width, in the gallery and on an environment's page", async () => {
  for (const [address, text] of [
    ["", "Begin at"],
    ['envs/osint-proposer?options={"n_users":20}', "Write a question"],
  ]) {
    await ui.open(address);
    await ui.sees(text);
    await isAccessible(ui);
  }
});

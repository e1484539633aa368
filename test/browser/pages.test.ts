import { expect, it } from "vitest";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useConsole } from "./console.ts";
import { delivered, playPolicy } from "./seeding.ts";

const ui = useConsole();
const MARKUP = `<img src=x class=planted onerror=alert(1)></textarea><b class="planted">'&amp;`;

async function showsAsText(address, places) {
  await ui.open(address);
  for (const place of places)
    await ui.page.locator(place).filter({ hasText: MARKUP }).first().waitFor({ state: "attached" });
  expect(await ui.page.locator(".planted").count()).toBe(0);
}

it("shows markup in a report, an action, a tag and a run's name as text", async () => {
  const { run_id } = await ui.client.createRun({ env: "bug-triage", name: MARKUP, model: MARKUP });
  const item = { title: MARKUP, description: MARKUP, logs: MARKUP, ground_truth: { bug_type: "ui" } };
  const { episode_id } = await ui.client.reset("bug-triage", { item, run_id, tags: [MARKUP, "__proto__"] });
  await ui.client.step("bug-triage", episode_id, { text: MARKUP });
  await delivered(ui.client, run_id);
  await showsAsText(`episodes/${episode_id}`, [
    "h3",
    "p.prose",
    ".badge",
    ".timeline",
    "[aria-label=Action]",
  ]);
  await showsAsText("runs", ["td a", "td small"]);
  await showsAsText(`runs/${run_id}`, ["h1", ".u-legend", "[aria-label='By tag'] td", "td .badge", "option"]);
  await ui.card("By tag").getByText("__proto__").waitFor();
  await showsAsText(`compare?a=${run_id}&b=${run_id}`, ["h3", ".u-legend", "option"]);
  await showsAsText(`levels?runs=${run_id}`, ["td a", ".card small"]);
  const suite = [{ env: "counter", episodes: 1 }];
  const { evaluation_id } = await ui.client.createEvaluation({ name: MARKUP, policy: "heuristic", suite });
  await showsAsText("evaluations", ["td a"]);
  await showsAsText(`evaluations/${evaluation_id}`, ["h1"]);
  await showsAsText(`envs/${encodeURIComponent(MARKUP)}`, ["[role=alert]"]);
});

it("is under a policy that stops markup and inline scripts", async () => {
  await ui.open("");
  const outcome = await ui.page.evaluate(() => {
    try {
      document.body.innerHTML = "<b>planted</b>";
    } catch (error) {
      return error.message;
    }
  });
  expect(outcome).toContain("TrustedHTML");
  await expect(ui.page.addScriptTag({ content: "window.planted = true" })).rejects.toThrow();
  await expect.poll(() => ui.complaints.join()).toContain("TrustedScript");
  expect(ui.complaints.splice(0).filter((line) => !line.includes("Trusted"))).toEqual([]);
});

it("says what is wrong with an address, and recovers when the server is back", async () => {
  await ui.open("nothing/%E0%A4%A");
  await ui.sees("No such page");
  await ui.open("episodes/unknown");
  await ui.sees("Not found");
  await ui.page.context().setOffline(true);
  await ui.open("leaderboard");
  await ui.sees("Loading…");
  await ui.sees("The server does not answer");
  await ui.page.context().setOffline(false);
  await ui.sees("No sealed run");
});

it("follows the system's theme until the button is pressed", async () => {
  const isDark = () =>
    ui.page.evaluate(
      () => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)) < 128,
    );
  await ui.open("");
  expect(await isDark()).toBe(false);
  await ui.page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await ui.press("Switch between light and dark");
  await expect.poll(isDark).toBe(false);
  await ui.page.reload();
  await expect.poll(isDark).toBe(false);
});

it("can be played with the keyboard alone", async () => {
  async function tabTo(name) {
    for (let presses = 0; presses < 60; presses++) {
      await ui.page.keyboard.press("Tab");
      if ((await ui.page.evaluate(() => document.activeElement.textContent)) === name)
        return ui.page.keyboard.press("Enter");
    }
    throw new Error(`The Tab key does not reach ${name}`);
  }
  await ui.open("");
  await ui.sees("Tasks and code");
  await tabTo("Play");
  await ui.sees("Let it finish");
  await tabTo("Let it finish");
  expect((await ui.ended()).done).toBe(true);
  expect(await ui.page.evaluate(() => document.activeElement.textContent)).toMatch(/^Result/);
});

it("fits every page into a phone's width", async () => {
  const { run_id } = await ui.client.createRun({ env: "calibration", name: "n".repeat(255) });
  await playPolicy(ui.client, "calibration", "heuristic", { run_id, tags: ["t".repeat(100)] });
  await delivered(ui.client, run_id);
  const addresses = [
    "",
    "envs/code-review",
    "runs",
    `runs/${run_id}`,
    `compare?a=${run_id}&b=${run_id}`,
    "leaderboard",
    "key",
  ];
  for (const { id } of builtInEnvironments)
    addresses.push(`episodes/${await playPolicy(ui.client, id, "oracle", { seed: 1 })}`);
  await ui.page.setViewportSize({ width: 360, height: 700 });
  for (const address of addresses) {
    await ui.open(address);
    await ui.page.reload({ waitUntil: "networkidle" });
    expect(await ui.page.evaluate(() => document.documentElement.scrollWidth), address).toBeLessThanOrEqual(
      360,
    );
  }
});

it("passes axe on the key's page, and would not with a nameless button", async () => {
  await ui.open("key");
  await ui.sees("You are an admin");
  await ui.passesAxe();
  await ui.page.evaluate(() => document.querySelector("main").append(document.createElement("button")));
  await expect(ui.passesAxe()).rejects.toThrow();
});

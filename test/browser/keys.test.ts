import { expect, it } from "vitest";
import { useConsole } from "./console.ts";
import { counterRun } from "./seeding.ts";

const [ADMIN, AGENT] = ["admin-key-for-tests", "agent-key-for-tests"];
const ui = useConsole({ settings: { ADMIN_KEYS: ADMIN, AGENT_KEYS: AGENT }, key: ADMIN });

async function enter(key) {
  await ui.field("API key").fill(key);
  await ui.press("Use this key");
}

async function roleInNewTab() {
  const tab = await ui.page.context().newPage();
  await tab.goto(`${ui.server.url}/#/key`, { waitUntil: "networkidle" });
  return /You are an (\w+)/.exec(await tab.getByRole("status").innerText())?.[1];
}

it("shows the gallery with no key, refuses a wrong one, and plays with a right one", async () => {
  await ui.open("");
  await ui.sees("This server needs a key");
  await ui.sees("Bug triage");
  await enter("wrong");
  await ui.sees("This key is not known");
  await enter("clé");
  await ui.sees("printable ASCII");
  await enter(` ${AGENT} `);
  await ui.sees("Key set");
  await ui.sees("EDGE_GYM_KEY");
  expect(await ui.page.content()).not.toContain(AGENT);
  await ui.page.getByRole("button", { name: "Play" }).first().click();
  await ui.press("Let it finish");
  expect((await ui.ended()).done).toBe(true);
  expect(await roleInNewTab()).toBeUndefined();
});

it("shows an agent a run's figures, and asks for an admin key for its episodes", async () => {
  const { run_id } = await counterRun(ui.client, 2);
  await ui.open(`runs/${run_id}`);
  await enter(AGENT);
  await ui.sees("2 / 2");
  await ui.card("Episodes").getByText("This needs an admin key").waitFor();
  const offered = () => ui.page.locator("nav a, .heading :is(a, button)").allInnerTexts();
  await expect.poll(offered).toEqual(["Environments", "Leaderboard", "API", "Copy id"]);
  await enter(ADMIN);
  await expect.poll(offered).toEqual(expect.arrayContaining(["Evaluations", "Banks", "Compare", "Delete"]));
  await ui.card("Episodes").getByRole("link", { name: "#1" }).waitFor();
});

it("remembers a key on the device only if asked, and forgets it", async () => {
  await ui.open("key");
  await ui.page.getByLabel("Remember it").check();
  await enter(ADMIN);
  await ui.sees("You are an admin");
  expect(await roleInNewTab()).toBe("admin");
  await ui.press("Forget the key");
  expect(await roleInNewTab()).toBeUndefined();
});

it.each([true, false])("forgets the key in a second tab too (remembered: %s)", async (remembered) => {
  const { run_id } = await counterRun(ui.client, 2);
  await ui.open(`runs/${run_id}`);
  if (remembered) await ui.page.getByLabel("Remember it").check();
  await enter(ADMIN);
  const remove = ui.page.getByRole("button", { name: "Delete" });
  await remove.waitFor();
  const other = await ui.page.context().newPage();
  await other.goto(`${ui.server.url}/#/key`);
  if (!remembered) {
    await other.getByLabel("API key").fill(ADMIN);
    await other.getByRole("button", { name: "Use this key" }).click();
  }
  await other.getByRole("button", { name: "Forget the key" }).click();
  await ui.sees("This server needs a key");
  expect(await remove.count()).toBe(0);
  await ui.page.reload();
  await ui.sees("This server needs a key");
});

it("offers an agent in a sealed run neither a fork nor a new episode", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter", sealed: true, episodes: 1 });
  const { episode_id } = await ui.client.reset("counter", { run_id });
  await ui.open(`episodes/${episode_id}`);
  await enter(AGENT);
  await ui.page.getByText("sealed", { exact: true }).waitFor();
  expect(await ui.page.getByRole("button", { name: /^(Fork|New episode)/ }).count()).toBe(0);
});

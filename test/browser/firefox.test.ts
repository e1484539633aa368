// The main paths in a stock Firefox. Playwright drives only its own build, so this uses WebDriver BiDi.
import puppeteer from "puppeteer-core";
import { afterAll, afterEach, beforeAll, expect, it, vi } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { useServer } from "../server.ts";
import { findBrowser } from "./browsers.ts";
import { evaluate, useModel } from "./model.ts";

const KEY = "admin-key-for-tests";
const model = useModel();
const server = useServer({
  entry: "test/browser/worker.ts",
  settings: { HOST_POOL: "2", ADMIN_KEYS: KEY },
  endpoints: model.endpoints,
});
const errors = [];
let [browser, page, client] = [];

const open = (address) => page.goto(`${server.url}/#/${address}`);
// Not `waitForSelector`, which overlooks a change to a text alone.
const find = (path) => vi.waitUntil(() => page.$(`xpath///${path}`), { timeout: 30_000 });
const press = async (name) => (await find(`*[self::button or self::a][normalize-space()="${name}"]`)).click();
const field = (label) => find(`*[@class="field"][*[1]="${label}"]/*[2]`);
const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
const sees = (text) => expect.poll(async () => (await texts("main")).join()).toContain(text);

beforeAll(async () => {
  client = new GymClient({ url: server.url, key: KEY });
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
  });
  [page] = await browser.pages();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 1280, height: 900 });
  await open("key");
  await (await field("API key")).type(KEY);
  await press("Use this key");
  await find('*[@role="status"][contains(., "You are an admin")]');
});
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(() => browser?.close());

it("starts an evaluation, finds where the model fails, and compares it with another", async () => {
  await press("Evaluations");
  await press("Start an evaluation");
  await (await field("Environment")).select("ladder");
  await (await field("Level")).select("1-10");
  await (await field("Items")).type("20");
  await (await find('label[contains(., "Sealed")]')).click();
  await press("Start the evaluation");
  await find('*[@role="status"][.="complete"]');
  const [weak] = (await client.evaluations()).evaluations;
  await press("Worst episodes");
  await sees(`Half the episodes pass at level ${weak.runs[0].level_50.level}`);
  const scores = () => texts("#episodes td:nth-child(2)");
  await expect.poll(scores).toEqual([...Array(12).fill("0.000"), ...Array(8).fill("1.000")]);
  await (await find('button[contains(@aria-label, "scored 0.9")]')).click();
  await expect.poll(scores).toEqual(Array(8).fill("1.000"));

  const strong = await evaluate(client, { model: "strong", like: weak.evaluation_id });
  await open(`compare?a=${weak.runs[0].run_id}&b=${strong.runs[0].run_id}`);
  await sees("B is better than A");
  await sees('"reach": 8.5');
  await press("Leaderboard");
  await expect
    .poll(() => texts(".chart title"))
    .toEqual(["reach-8: 0.800 for $0.4", "reach-4: 0.400 for $0.04"]);
});

it("plays an episode by hand, and lets a policy finish it", async () => {
  const { episode_id } = await client.reset("code-review", { seed: 1 });
  await open(`episodes/${episode_id}`);
  await (await find('*[@class="code"]//*[@role="button"]')).click();
  await sees("Step 1 of 1");
  await press("Let it finish");
  await find('*[@aria-label="Result"]');
  const { steps, grade } = await client.trajectory(episode_id);
  expect(steps[0].action).toMatchObject({ action_type: "flag_issue", line_number: 1 });
  await sees(grade.score.toFixed(3));
});

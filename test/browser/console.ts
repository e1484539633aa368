import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { useServer } from "../server.ts";
import { accessibilityFaults } from "./axe.ts";
import { launchChromium } from "./browsers.ts";

/** A real server, and for each test a new tab. An uncaught error, a breach of the policy or a call to another site fails it. */
export function useConsole({ settings = {}, key = undefined, endpoints = undefined } = {}) {
  const server = useServer({
    entry: "test/browser/worker.ts",
    settings: { HOST_POOL: "2", ...settings },
    key,
    endpoints,
  });
  const ui = {
    server,
    client: undefined,
    page: undefined,
    complaints: [],
    open: (address) => ui.page.goto(`${server.url}/#/${address}`),
    card: (name) => ui.page.getByRole("region", { name, exact: true }),
    press: (name) => ui.page.getByRole("button", { name, exact: true }).click(),
    choose: (name) => ui.page.getByRole("radio", { name, exact: true }).check(),
    field: (name) => ui.page.getByLabel(name, { exact: true }),
    sees: (text) => ui.page.getByText(text).first().waitFor(),
    passesAxe: async () => expect(await accessibilityFaults(ui.page), ui.page.url()).toEqual([]),
    async atStep(step, of = step) {
      await ui.page
        .locator("[aria-busy=false]")
        .getByText(`Step ${step} of ${of}`, { exact: true })
        .waitFor();
    },
    async begin(env, reset = {}) {
      const { episode_id } = await ui.client.reset(env, reset);
      await ui.open(`episodes/${episode_id}`);
      await ui.atStep(0);
      return episode_id;
    },
    episodeId: () => decodeURIComponent(/#\/episodes\/([^?]+)/.exec(ui.page.url())[1]),
    /** What the server recorded of the episode on show, once the page says that it has ended. */
    async ended() {
      await ui.card("Result").waitFor();
      return ui.client.trajectory(ui.episodeId());
    },
  };
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
    ui.client = new GymClient({ url: server.url, key });
  });
  afterAll(() => browser?.close());
  beforeEach(async () => {
    ui.complaints = [];
    ui.page = await (await browser.newContext({ locale: "en-US" })).newPage();
    ui.page.on("pageerror", (error) => ui.complaints.push(error.stack));
    ui.page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
        ui.complaints.push(message.text());
    });
    ui.page.on("request", (request) => {
      if (new URL(request.url()).origin !== server.url) ui.complaints.push(`Asked for ${request.url()}`);
    });
  });
  afterEach(async () => {
    await ui.page.context().close();
    expect(ui.complaints).toEqual([]);
  });
  return ui;
}

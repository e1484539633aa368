// How long the console takes to open large runs and episodes, against small ones: npx tsx bench/console.ts
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { bundleWorker } from "../src/cli/bundle.ts";
import { startRuntime } from "../src/cli/runtime.ts";
import { GymClient } from "../src/client/index.ts";
import { launchChromium } from "../test/browser/browsers.ts";
import { counterEpisode, counterRun } from "../test/browser/seeding.ts";

const ROUNDS = 21;
const WARM_UP = 3;

/** Runs in the page: the time from the start of the navigation to the frame after `selector` first matches. */
const WATCH = (selector: string): string => `new Promise((resolve) => {
  const look = () => requestAnimationFrame(document.querySelector(${JSON.stringify(selector)})
    ? () => resolve(performance.now()) : look);
  look();
})`;

/** Pages take turns, so noise falls on all alike. */
async function compare(page: Page, selector: string, addresses: Map<string, string>): Promise<void> {
  const times = new Map([...addresses.keys()].map((name) => [name, [] as number[]]));
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const [name, address] of addresses) {
      await page.goto("about:blank");
      await page.goto(address, { waitUntil: "commit" });
      const ms = await page.evaluate<number>(WATCH(selector));
      if (round >= 0) times.get(name)?.push(ms);
    }
  }
  let first: number | undefined;
  for (const [name, taken] of times) {
    const median = taken.sort((a, b) => a - b)[(ROUNDS - 1) / 2] as number;
    first ??= median;
    console.log(`${name.padEnd(28)} ${median.toFixed(0).padStart(5)} ms  ${(median / first).toFixed(2)}x`);
  }
}

const script = await bundleWorker("test/browser/worker.ts");
const browser = await launchChromium();
const stateDir = await mkdtemp(join(tmpdir(), "edge-gym-bench-"));
const { url, stop } = await startRuntime({ script, stateDir, settings: { HOST_POOL: "2" } });
try {
  const client = new GymClient({ url });
  const [runs, episodes] = [new Map<string, string>(), new Map<string, string>()];
  for (const size of [100, 10_000]) {
    const address = `${url}/#/runs/${(await counterRun(client, size)).run_id}`;
    runs.set(`A run of ${size} episodes`, address);
    for (const end of ["lowest", "highest"])
      runs.set(`${size}, ${end} score first`, `${address}?order=${end}_score`);
  }
  for (const size of [10, 100, 1000])
    episodes.set(`An episode of ${size} steps`, `${url}/#/episodes/${await counterEpisode(client, size)}`);
  const page = await browser.newPage({ locale: "en-US" });
  await compare(page, "[aria-label=Episodes] td", runs);
  await compare(page, "[aria-label=Observation]", episodes);
} finally {
  await Promise.all([browser.close(), stop()]);
  await rm(stateDir, { recursive: true });
}

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parse } from "smol-toml";
import { expect, it, onTestFinished, vi } from "vitest";
import { RIGGED } from "../server.ts";

const LIMIT = 3;

it("wrangler.toml's rate limit answers 429 to one key, and leaves the others be", async () => {
  vi.stubEnv("CLOUDFLARE_CF_FETCH_ENABLED", "false");
  const { unstable_startWorker } = await import("wrangler");
  const folder = mkdtempSync(join(tmpdir(), "edge-gym-limit-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const settings = parse(readFileSync("wrangler.toml", "utf8"));
  settings.ratelimits[0].simple = { limit: LIMIT, period: 60 };
  const config = join(folder, "wrangler.json");
  writeFileSync(
    config,
    JSON.stringify({ ...settings, main: resolve(RIGGED), vars: { AGENT_KEYS: "busy,calm" } }),
  );
  const worker = await unstable_startWorker({
    config,
    dev: {
      server: { hostname: "127.0.0.1", port: 0 },
      inspector: false,
      persist: folder,
      watch: false,
      logLevel: "error",
    },
  });
  onTestFinished(() => worker.dispose());
  const ask = (key) =>
    worker.fetch("http://localhost/whoami", { headers: { authorization: `Bearer ${key}` } });

  // Enough to pass the limit even if a new period begins among them.
  const replies = [];
  for (let count = 0; count <= 2 * LIMIT; count++) replies.push(await ask("busy"));
  const refusal = replies.find(({ status }) => status === 429);
  expect(replies.slice(0, LIMIT).map(({ status }) => status)).toEqual(Array(LIMIT).fill(200));
  expect([(await refusal.json()).code, refusal.headers.get("retry-after")]).toEqual(["rate_limited", "10"]);
  expect((await ask("calm")).status).toBe(200);
});

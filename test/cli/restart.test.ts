import { execFileSync } from "node:child_process";
import { readdir, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { RIGGED } from "../server.ts";
import { until, useCommandLine } from "./command-line.ts";

const cli = useCommandLine();
const SMALL = ["--worker", resolve(RIGGED)];

/** The process of each workerd that `serve` has started so far. */
function processesOf({ pid, stderr }) {
  return [pid, ...[...stderr.matchAll(/again as process (\d+)\n/g)].map(([, next]) => Number(next))];
}

test.runIf(process.platform === "linux")("serve outlives a workerd that ran out of files", async () => {
  await writeFile(
    join(cli.folder, "gym.ts"),
    `export * from "${SMALL[1]}"; export { default } from "${SMALL[1]}";`,
  );
  const served = await cli.serve(["--worker", "gym.ts"]);
  const client = new GymClient({ url: served.url });
  const { episode_id } = await client.reset("counter");
  await client.step("counter", episode_id, { add: 2 });
  // What comes back is the code that was started, not what the file holds by then.
  await rm(join(cli.folder, "gym.ts"));

  const open = (await readdir(`/proc/${served.pid}/fd`)).length;
  execFileSync("prlimit", [`--pid=${served.pid}`, `--nofile=${open}:`]);
  const sockets = Array.from({ length: 16 }, () => connect(served.port, "127.0.0.1").on("error", () => {}));
  await until(() => processesOf(served).length === 2);
  for (const socket of sockets) socket.destroy();

  expect(served.stderr).toContain("Too many open files");
  expect((await client.step("counter", episode_id, { add: 3 })).observation.total).toBe(5);
  const current = processesOf(served)[1];
  expect((await cli.run(["serve", "--port", 0])).stderr).toContain(`(process ${current})`);
  process.kill(current, "SIGTERM");
  expect((await served.ended).code).toBe(0);
});

test("serve gives up on a workerd that keeps dying", async () => {
  const served = await cli.serve(SMALL);
  for (let death = 0; death < 5; death++)
    process.kill(await until(() => processesOf(served)[death]), "SIGKILL");
  const { code, stderr } = await served.ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining("SIGKILL, and has died 5 times")]);
});

test("serve starts workerd again when a step never returns, and names the environment", async () => {
  const served = await cli.serve(["--worker", resolve("test/support/worker-costly.ts"), "--hang-timeout", 4]);
  const client = new GymClient({ url: served.url, retryForMs: 0 });
  const stuck = await client.reset("endless");
  const { episode_id } = await client.reset("counter");
  await client.step("counter", episode_id, { add: 2 });
  await expect(client.step("endless", stuck.episode_id, {})).rejects.toMatchObject({ code: "unreachable" });
  await until(() => processesOf(served).length === 2);
  expect(served.stderr).toMatch(/^workerd hung in the environment endless for 4 s; started it again/);
  expect((await client.step("counter", episode_id, { add: 3 })).observation.total).toBe(5);
  expect((await client.state("endless", stuck.episode_id)).step_count).toBe(0);
});

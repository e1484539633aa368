import { existsSync } from "node:fs";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { lockFile } from "../../src/node/file-lock.ts";
import { RIGGED } from "../server.ts";
import { CLI, until, useCommandLine } from "./command-line.ts";
import { useMockModel } from "./mock-model.ts";

const SMALL = ["--worker", resolve(RIGGED)];
const cli = useCommandLine();
const model = useMockModel(() => '{"add": 1, "stop": true}');

/** workerd holds the folder's lock for as long as it lives. */
function isRuntimeGone() {
  return lockFile(join(cli.folder, ".edge-gym/server.lock")) !== undefined;
}

test.each(["SIGTERM", "SIGKILL"])("%s leaves no runtime behind", async (signal) => {
  const served = await cli.serve(SMALL);
  expect(isRuntimeGone()).toBe(false);
  served.child.kill(signal);
  expect((await served.ended).code).toBe(signal === "SIGTERM" ? 0 : null);
  await until(isRuntimeGone);
});

test("nor does killing the npm that started it", async () => {
  const scripts = { start: "edge-gym serve --port 0 --json --worker $WORKER" };
  await writeFile(join(cli.folder, "package.json"), JSON.stringify({ scripts }));
  await mkdir(join(cli.folder, "node_modules/.bin"), { recursive: true });
  await symlink(CLI, join(cli.folder, "node_modules/.bin/edge-gym"));
  const through = ["sh", "-c", "exec npm start --silent --no-update-notifier"];
  const served = await cli.serve([], { through, env: { WORKER: resolve(RIGGED) } });
  served.child.kill("SIGKILL");
  await until(isRuntimeGone);
});

test.runIf(process.platform === "linux")(
  "workerd gets the most open files allowed, and a pool of two hosts",
  async () => {
    const { pid, url } = await cli.serve(SMALL, { through: ["sh", "-c", 'ulimit -Sn 256; exec "$0" "$@"'] });
    const [, soft, hard] = /Max open files +(\d+) +(\d+)/.exec(await readFile(`/proc/${pid}/limits`, "utf8"));
    expect(soft).toBe(hard);
    expect(await readFile(`/proc/${pid}/environ`, "utf8")).toContain("HOST_POOL=1");
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  },
);

test("an address that others can reach needs keys", async () => {
  const { code, stderr } = await cli.run(["serve", "--host", "0.0.0.0"], { env: { ADMIN_KEYS: " , " } });
  expect(code).toBe(1);
  expect(stderr).toContain("needs keys");
});

test("a served folder is shared with other commands, but with no second server", async () => {
  const { url, port } = await cli.serve(SMALL, { env: { ADMIN_KEYS: "secret" } });
  const { run_id } = await cli.json([
    "eval",
    "counter",
    "--policy",
    "oracle",
    "--episodes",
    2,
    "--key",
    "secret",
  ]);
  expect(await new GymClient({ url, key: "secret" }).run(run_id)).toMatchObject({ mean_score: 1 });
  expect((await cli.run(["list", "runs"])).stderr).toContain("Send a key");
  expect((await cli.run(["serve", "--port", 0])).stderr).toContain(`The server at ${url} `);
  expect((await cli.run(["list", "--worker", resolve("src/worker.ts")])).stderr).toContain("another --state");
  expect((await cli.run(["serve", "--port", port, "--state", "other", ...SMALL])).stderr).toContain(
    "is in use",
  );
});

test("an embedded server's state outlasts it", async () => {
  const { run_id } = await cli.json(["eval", "bug-triage", "--policy", "heuristic", "--episodes", 3]);
  expect((await cli.ok(["export", run_id])).trim().split("\n")).toHaveLength(3);
  expect(isRuntimeGone()).toBe(true);
});

test("a command takes over from the one whose embedded server it shared", async () => {
  const gate = {};
  model.answer = () => new Promise((resolve) => Object.assign(gate, { [model.requests.length]: resolve }));
  const command = (name) => [
    "eval",
    "counter",
    ...SMALL,
    ...model.flags,
    "--episodes",
    1,
    "--name",
    name,
    "--json",
  ];
  const owner = cli.start(command("owner"));
  await until(() => gate[1]);
  const guest = cli.start(command("guest"));
  await until(() => gate[2]);
  for (const [place, { ended }] of [owner, guest].entries()) {
    gate[place + 1]('{"add": 1, "stop": true}');
    expect(JSON.parse((await ended).stdout)).toMatchObject({ finished: 1, mean_score: 0.25 });
  }
  expect(guest.stderr).toContain("Using the server at");
});

test("the project in the current folder is run, and listing it stores nothing", async () => {
  await mkdir(join(cli.folder, "node_modules"));
  await symlink(resolve("."), join(cli.folder, "node_modules/edge-gym"), "junction");
  await writeFile(
    join(cli.folder, "gym.ts"),
    `import { createGym } from "edge-gym";
    import { builtInEnvironments } from "edge-gym/environments";
    const gym = createGym({ environments: builtInEnvironments.slice(0, 1) });
    export const { EpisodeHost, Run, Bank, Catalogue } = gym;
    export default gym.handler;`,
  );
  const settings = (await readFile("wrangler.toml", "utf8")).replace("src/worker.ts", "gym.ts");
  await writeFile(join(cli.folder, "wrangler.toml"), `\uFEFF${settings}`);
  expect((await cli.json(["list"])).environments.map(({ id }) => id)).toEqual(["bug-triage"]);
  expect(existsSync(join(cli.folder, ".edge-gym"))).toBe(false);

  await writeFile(join(cli.folder, "gym.ts"), "export default {");
  expect((await cli.run(["list"])).stderr).toMatch(/gym\.ts:1:\d+/);
});

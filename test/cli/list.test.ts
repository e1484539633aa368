import { expect, test } from "vitest";
import { RIGGED, useServer } from "../server.ts";
import { useCommandLine } from "./command-line.ts";

const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "1" } });
const cli = useCommandLine();

test("a listed run's score includes the episodes that it abandoned", async () => {
  const { run_id } = await server.post("/runs", { env: "counter", episodes: 10 });
  const { group_id } = await server.post("/envs/counter/groups", {
    size: 10,
    reset: { run_id, item: { target: 1 } },
  });
  const actions = [...Array(2).fill({ add: 1, stop: true }), ...Array(8).fill(null)];
  await server.post(`/groups/${group_id}/step`, { actions });
  await server.post(`/runs/${run_id}/close`);
  expect(await cli.ok(["list", "runs", "--url", server.url])).toMatch(
    /Finished +Abandoned +Failed +Score\n.*complete +2 +8 +0 +0\.200$/m,
  );
});

// Keeps what this version stores and offers, for later versions to be held to: `npm run record-release`.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { perform } from "./calls.ts";
import { pack, RELEASES, VERSION, writeRelease } from "./files.ts";
import { Recording } from "./recording.ts";
import { playRounds } from "./selfplay.ts";
import { KEYS, ReleaseServer, SETTINGS } from "./server.ts";
import { storeEnvironment, storeGroupAndFork, storeSession, storeToolMessages } from "./stored/episodes.ts";
import { storeFinishedEvaluation, storePausedEvaluations, storeVerdictsAndRegrade } from "./stored/judged.ts";
import { storeBank, storeGroupsInRun, storeLockedRun, storeRolloutsInRun } from "./stored/runs.ts";
import { surfaceOf } from "./surface.ts";

async function storeEverything(server) {
  const recording = new Recording(server);
  for (const environment of (await server.get("/envs")).environments)
    await storeEnvironment(recording, environment);
  await storeGroupAndFork(recording);
  await storeToolMessages(recording);
  await storeSession(recording);
  await storeBank(recording);
  await storeLockedRun(recording);
  await storeRolloutsInRun(recording);
  await storeVerdictsAndRegrade(recording);
  await storeFinishedEvaluation(recording);
  // Only without a pool, as on Cloudflare, does a run have hosts of its own.
  await server.restart({ settings: { ...SETTINGS, HOST_POOL: "0" } });
  await storeGroupsInRun(recording);
  await storePausedEvaluations(recording);
  recording.read("/runs", "/leaderboard", "/evaluations");
  return recording;
}

/** A run's curve says when its episodes ended, and those that go on end anew at each replay. */
function withoutTimes(performed) {
  return JSON.parse(JSON.stringify(performed), (key, value) =>
    key === "curve" ? value.map(({ at: _at, ...point }) => point) : value,
  );
}

/** The files of the recording by name. */
async function record(server, scratch) {
  const { reads, continuations } = await storeEverything(server);
  await server.runtime.stop();
  const state = pack(server.stateDir, ".");
  await server.restart({ settings: SETTINGS });
  const calls = [];
  for (const call of reads) calls.push(await perform(server, call));
  const asking = calls.find(({ asked }) => asked > 0);
  if (asking) throw new Error(`A model was asked again by ${JSON.stringify(asking.call)}`);
  for (const call of continuations) calls.push(withoutTimes(await perform(server, call)));
  const { names, documents } = await surfaceOf(server);
  await playRounds(scratch, 1);
  return {
    "state.tar": state,
    "selfplay.tar": pack(scratch, "run"),
    "calls.json": JSON.stringify(calls),
    "openapi.json": JSON.stringify(documents),
    "names.txt": `${names.join("\n")}\n`,
  };
}

function refuseLeaks(files, secrets) {
  for (const [name, content] of Object.entries(files)) {
    const leak = secrets.find((secret) => content.includes(secret));
    if (leak) throw new Error(`${name} would hold ${leak}`);
  }
}

const { values: flags } = parseArgs({ options: { replace: { type: "boolean" } } });
const folder = join(RELEASES, VERSION);
if (existsSync(folder) && !flags.replace)
  throw new Error(`${folder} is there. Raise the version or, if it is not yet released, add "-- --replace"`);

const scratch = mkdtempSync(join(tmpdir(), "edge-gym-selfplay-"));
const server = new ReleaseServer();
try {
  const files = await record(await server.start(), scratch);
  const addresses = [server.mock.host, new URL(server.url).host];
  refuseLeaks(files, [...Object.values(KEYS), ...addresses, process.cwd(), join(tmpdir(), "edge-gym")]);
  writeRelease(files);
} finally {
  rmSync(scratch, { recursive: true });
  await server.stop();
}

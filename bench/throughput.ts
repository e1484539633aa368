import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../src/core/environment.ts";
import { times } from "../src/core/generating.ts";
import { startEpisode } from "../src/core/play.ts";
import { bugTriage, calibration } from "../src/environments/index.ts";
import { figure, median, printTable, spread } from "./figures.ts";
import {
  episodeTimes,
  groupHttpRate,
  groupSocketRate,
  rolloutRate,
  shortEpisodeRate,
  socketRate,
} from "./load.ts";
import {
  cpuMs,
  installPeer,
  type Server,
  scratchFolder,
  startPeer,
  startServe,
  startWranglerDev,
} from "./servers.ts";

const SOCKETS = 64;
const GROUP_SIZE = 64;
const CALLERS = 4;
const BATCH = 512;
const BATCHES = 8;
const TRIAGE_ITEMS = 4096;
const EDGE_STEPS = 100;
const FLUSHES = 500;
const ROLLOUT_SHAPES = [
  { tries: 8, brief: true, target: 5 },
  { tries: 1, brief: false },
];

interface Work {
  name: string;
  server: Server;
  /** Steps a second. A reset of `bug-triage` counts as one. */
  run(seconds: number): Promise<number>;
  /** The least ratio to the peer. */
  target?: number;
}

/** Batches of a model's text replies, `tries` of them on each item. */
function rolloutBodies(env: Environment, tries: number, brief: boolean): string[] {
  return Array.from({ length: BATCHES }, (_, batch) => {
    const rollouts = Array.from({ length: BATCH }, (_, place) => {
      const reset = { seed: Math.floor((batch * BATCH + place) / tries) };
      const suggested = startEpisode(env, reset).suggest("heuristic") as Record<string, unknown>;
      // An item's replies differ, as sampled ones do.
      const percent = 50 + (place % tries);
      const action: typeof suggested = {
        ...suggested,
        confidence: env === calibration ? percent : percent / 100,
      };
      const tagged = `<confidence>${action.confidence}</confidence><answer>${action.answer}</answer>`;
      return { reset, actions: [{ text: env === calibration ? tagged : JSON.stringify(action) }] };
    });
    return JSON.stringify({ rollouts, brief });
  });
}

function onSockets(name: string, server: Server, target?: number): Work {
  return {
    name: `64 sockets: ${name}`,
    server,
    target,
    run: (seconds) => socketRate(server.counter, SOCKETS, seconds),
  };
}

function worksOf(serve: Server): Work[] {
  const decisions = times(TRIAGE_ITEMS, (seed) => startEpisode(bugTriage, { seed }).suggest("heuristic"));
  const triage = {
    name: "64 sockets, bug-triage, resets and steps",
    server: serve,
    target: 0.8,
    run: (seconds: number) => shortEpisodeRate(`${serve.url}/envs/bug-triage`, decisions, SOCKETS, seconds),
  };
  const groups = Object.entries({ socket: groupSocketRate, HTTP: groupHttpRate }).map(([name, measure]) => ({
    name: `Groups of 64 over ${name}`,
    server: serve,
    target: name === "socket" ? 12 : undefined,
    run: (seconds: number) => measure(serve.counter, GROUP_SIZE, CALLERS, seconds),
  }));
  const rollouts = [bugTriage, calibration].flatMap((env: Environment) =>
    ROLLOUT_SHAPES.map(({ tries, brief, target }) => {
      const bodies = rolloutBodies(env, tries, brief);
      return {
        name: `/rollouts, ${env.id}, ${tries} an item${brief ? ", brief" : ""}`,
        server: serve,
        target,
        run: (seconds: number) => rolloutRate(`${serve.url}/envs/${env.id}`, bodies, 2, seconds),
      };
    }),
  );
  return [triage, ...groups, ...rollouts];
}

/** What the disk takes to make one page durable, which a lone step cannot avoid. */
function flushTimes(): number[] {
  const file = openSync(join(scratchFolder(), "page"), "w");
  const times = Array.from({ length: FLUSHES }, () => {
    const start = performance.now();
    writeSync(file, Buffer.alloc(4096), 0, 4096, 0);
    fsyncSync(file);
    return performance.now() - start;
  });
  closeSync(file);
  return times;
}

/** Every server takes its turn in each round, so that a slow spell of the machine falls on all alike. */
export async function compareThroughput(rounds: number, seconds: number): Promise<void> {
  console.log(`The peer is openenv ${installPeer()}.`);
  const servers = {
    "peer, sync": await startPeer("sync"),
    "peer, async": await startPeer("async"),
    "edge-gym serve": await startServe(),
    "one object a socket": await startServe(["--host-pool", "0"]),
    "wrangler dev": await startWranglerDev(),
    "workerd doing nothing": await startServe([], "bench/counter/floor.ts"),
  };
  const works = [
    ...Object.entries(servers).map(([name, server]) =>
      onSockets(name, server, name === "edge-gym serve" ? 1.5 : undefined),
    ),
    ...worksOf(servers["edge-gym serve"]),
  ].map((work) => ({ ...work, rates: [] as number[], cpu: [] as number[] }));
  const latencies = Object.entries(servers).map(([name, server]) => ({
    name,
    server,
    episodes: [] as number[][],
  }));

  for (const work of works) await work.run(seconds);
  for (let round = 0; round < rounds; round++) {
    for (const work of works) {
      const [before, start] = [cpuMs(work.server.pid), performance.now()];
      const rate = await work.run(seconds);
      work.rates.push(rate);
      work.cpu.push((1e6 * (cpuMs(work.server.pid) - before)) / (rate * (performance.now() - start)));
    }
    for (const { server, episodes } of latencies) episodes.push(await episodeTimes(server.counter));
  }

  const peerRate = Math.max(...works.slice(0, 2).map(({ rates }) => median(rates)));
  // These two do their work outside the thread that is measured.
  const unmeasured = [servers["wrangler dev"], servers["peer, sync"]];
  printTable(
    ["Work", "Steps a second", "× peer", "Target", "Server CPU a step, µs"],
    works.map(({ name, server, rates, cpu, target }) => [
      name,
      spread(rates),
      figure(median(rates) / peerRate),
      target ? `${target}: ${median(rates) / peerRate >= target ? "met" : "missed"}` : "",
      unmeasured.includes(server) ? "" : figure(median(cpu)),
    ]),
  );
  const peerTime = Math.min(...latencies.slice(0, 2).map(({ episodes }) => median(episodes.map(median))));
  printTable(
    ["One socket", "Median step, ms", "× peer", "Last 100 of 1,000 steps ÷ first 100"],
    latencies.map(({ name, episodes }) => [
      name,
      spread(episodes.map(median)),
      figure(median(episodes.map(median)) / peerTime),
      spread(episodes.map((times) => median(times.slice(-EDGE_STEPS)) / median(times.slice(0, EDGE_STEPS)))),
    ]),
  );
  console.log(`\nOne write and fsync: ${figure(median(flushTimes()))} ms`);
}

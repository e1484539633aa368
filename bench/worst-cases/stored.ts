import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import type { GroupReply, Result } from "../../src/core/wire.ts";
import { type Caller, type Case, filled, graphItem, MB, searches, times } from "./caller.ts";

const MEMBERS = 256;
const UNREAD_MS = 5000;

/** Every member takes each action in turn, and the last of those group steps is measured. */
function groupStep(
  name: string,
  env: string,
  size: number,
  reset: () => object,
  actions: () => unknown[],
): Case {
  return [
    name,
    async (caller) => {
      const { group_id } = await caller.post<GroupReply>(`/envs/${env}/groups`, { size, reset: reset() });
      const steps = actions().map(
        (action, step) => () =>
          caller.ready(`/groups/${group_id}/step`, {
            actions: times(size, () => action),
            request_id: `${step}`,
          })(),
      );
      for (const step of steps.slice(0, -1)) await step();
      return steps.at(-1) as () => Promise<string>;
    },
  ];
}

/** An episode of nearly 8 MB. */
async function longEpisode(caller: Caller): Promise<string> {
  const { episode_id } = await caller.post<Result>("/envs/counter/reset", {});
  const action = { note: `я${filled("x", MB - 1000)}` };
  for (let step = 0; step < 7; step++) await caller.post("/envs/counter/step", { episode_id, action });
  return episode_id as string;
}

async function unreadResumes(caller: Caller): Promise<() => Promise<string>> {
  const socket = new WebSocket(`${caller.url.replace("http", "ws")}/envs/counter/ws`);
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "reset", data: { item: { shown: filled("x", 900_000) } } }));
  const { episode_id } = JSON.parse(String((await once(socket, "message"))[0])).data;
  return async () => {
    socket.pause();
    const frame = JSON.stringify({ type: "reset", data: { episode_id, resume: true } });
    for (let sent = 0; sent < 1000; sent++) socket.send(frame);
    await sleep(UNREAD_MS);
    socket.terminate();
    return "not read";
  };
}

function bankOf(lineChars: number): string {
  return filled(`{"hidden":"${filled("x", lineChars - 14)}"}\n`, 100 * MB);
}

export const storedCases: Case[] = [
  groupStep(
    "Group step: 256 awkward replies of 50 KB",
    "calibration",
    MEMBERS,
    () => ({}),
    () => [{ text: filled("Answer: 1 or 2, confidence 5%\n", 50_000) }],
  ),
  groupStep(
    "Group step: 15 replies of 1 MB",
    "counter",
    15,
    () => ({}),
    () => [{ note: `я${filled("x", MB)}` }],
  ),
  groupStep(
    "Group step: 256 `search_memory` after 20 searches",
    "osint",
    MEMBERS,
    () => ({ max_steps: 100 }),
    () => searches(20, 1),
  ),
  groupStep(
    "Group step: 256 searches of 50,000 nodes",
    "osint",
    MEMBERS,
    () => ({ item: graphItem(50_000) }),
    () => searches(1, 0),
  ),
  groupStep(
    "Group step: 256 of `schema-drift` at level 10",
    "schema-drift",
    MEMBERS,
    () => ({ level: 10 }),
    () => [{ text: "I do not know." }],
  ),
  [
    "A group of 256 with a reply of 23 MB",
    async (caller) =>
      caller.ready("/envs/counter/groups", {
        size: MEMBERS,
        reset: { item: { shown: `я${filled("x", 90_000)}` } },
      }),
  ],
  [
    "256 forks of an 8 MB episode",
    async (caller) => caller.ready(`/episodes/${await longEpisode(caller)}/fork`, { count: MEMBERS }),
  ],
  [
    "The trajectory of an 8 MB episode",
    async (caller) => caller.ready(`/episodes/${await longEpisode(caller)}`, undefined, "GET"),
  ],
  ["1,000 `resume` frames for 900 KB, never read", unreadResumes],
  [
    "Uploading a bank of 100 MB in lines of 1 KB",
    async (caller) => caller.ready("/envs/counter/banks/b", bankOf(1000), "PUT"),
  ],
  [
    "Downloading it, never read",
    async (caller) => {
      await caller.ready("/envs/counter/banks/b", bankOf(1000), "PUT")();
      return async () => {
        const response = await caller.send("GET", "/envs/counter/banks/b/items");
        await sleep(UNREAD_MS);
        await response.body?.cancel();
        return "not read";
      };
    },
  ],
];

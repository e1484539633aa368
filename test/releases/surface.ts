import { execFile } from "node:child_process";
import { promisify } from "node:util";

export const RELEASES = "test/fixtures/releases";
/** Stored episodes must not expire, however old the fixture gets. */
export const SETTINGS = { HOST_POOL: "2", RETENTION_DAYS: "36500", ADMIN_KEYS: "release-admin" };

const ENTRIES = {
  ".": "index",
  "./client": "client",
  "./environments": "environments",
  "./testing": "testing",
};

const node = async (...args) => (await promisify(execFile)(process.execPath, args)).stdout;

/** Each command, and each of its flags, as `--help` lists them. */
async function commandsUnder(...words) {
  const help = await node("dist/cli.js", ...words, "--help");
  const [options, commands = ""] = help.split("\nCommands:\n");
  const flags = [...options.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) =>
    [...words, flag].join(" "),
  );
  const names = [...commands.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name]) => name);
  const nested = names.filter((name) => name !== "help").map((name) => commandsUnder(...words, name));
  return [...flags, ...(await Promise.all(nested)).flat()];
}

async function exportsOf(entry, file) {
  const listing = `const membersOf = (prototype) => !prototype || [Object.prototype, Error.prototype].includes(prototype)
      ? [] : [...Object.getOwnPropertyNames(prototype), ...membersOf(Object.getPrototypeOf(prototype))];
    console.log(Object.entries(await import("./dist/${file}.js")).flatMap(([name, value]) =>
    [name, ...[...new Set(membersOf(value?.prototype))].map((member) => name + "." + member)]).join())`;
  const names = await node("--input-type=module", "--eval", listing);
  return names
    .trim()
    .split(",")
    .map((name) => `${entry} ${name}`);
}

/** What programs can depend on, read from a running server and from dist/. */
export async function surfaceOf(server) {
  const { environments } = await server.get("/envs");
  const paths = ["/openapi.json", ...environments.map(({ url }) => `${url}/openapi.json`)];
  const exported = await Promise.all(Object.entries(ENTRIES).map(([entry, file]) => exportsOf(entry, file)));
  return {
    names: [
      ...exported.flat(),
      ...(await commandsUnder()),
      ...environments.flatMap(({ id, tasks, policies }) => [
        ...tasks.map(({ task_id }) => `${id} task ${task_id}`),
        ...policies.map((policy) => `${id} policy ${policy}`),
      ]),
    ],
    documents: Object.fromEntries(
      await Promise.all(paths.map(async (path) => [path, await server.get(path)])),
    ),
  };
}

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { createProgram } from "../../src/cli/program.ts";

/** Each command with its numbers of arguments, and each of its flags with the values that it takes. */
function usageOf(command, words = []) {
  const { registeredArguments: all } = command;
  const least = all.filter(({ required }) => required).length;
  const counts = Array.from(
    { length: all.length - least + 1 },
    (_, more) => `takes ${least + more} arguments`,
  );
  const flags = command
    .createHelp()
    .visibleOptions(command)
    .flatMap(({ long, short, required, optional, argChoices }) => [
      long,
      ...(short ? [short] : []),
      ...(required || optional ? [`${long} VALUE`] : []),
      ...(argChoices ?? []).map((choice) => `${long} ${choice}`),
    ]);
  return [
    ...[...counts, ...flags].map((name) => [...words, name].join(" ")),
    ...command.commands.flatMap((inner) => usageOf(inner, [...words, inner.name()])),
  ];
}

/** Each entry of package.json's `exports`, and what its files in dist/ export. */
async function exportedNames() {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const files = Object.entries(exports).flatMap(([entry, { default: file, node }]) => [
    ...(file ? [[entry, file]] : []),
    ...(node ? [[`${entry} in Node`, node]] : []),
  ]);
  const listing = `const membersOf = (prototype) => !prototype || [Object.prototype, Error.prototype].includes(prototype)
      ? [] : [...Object.getOwnPropertyNames(prototype), ...membersOf(Object.getPrototypeOf(prototype))];
    const load = (file) => import(file).then((module) => (file.endsWith(".cjs") ? module.default : module));
    for (const [entry, file] of ${JSON.stringify(files)})
      for (const [name, value] of Object.entries(await load(file))) {
        console.log(entry, name);
        for (const member of new Set(membersOf(value?.prototype))) console.log(entry, name + "." + member);
      }`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", listing]);
  return [...Object.keys(exports), ...stdout.trim().split("\n")];
}

async function namesIn(server, { id, url, tasks, policies }) {
  const { tools } = await server.get(`${url}/tools`);
  return [
    ...tasks.map(({ task_id }) => `${id} task ${task_id}`),
    ...policies.map((policy) => `${id} policy ${policy}`),
    ...tools.flatMap(({ function: { name, parameters } }) => [
      `${id} tool ${name}`,
      ...Object.keys(parameters.properties).map((argument) => `${id} tool ${name} ${argument}`),
    ]),
  ];
}

/** What programs can depend on, read from a running server, the command line and dist/. */
export async function surfaceOf(server) {
  const { environments } = await server.get("/envs");
  const paths = ["/openapi.json", ...environments.map(({ url }) => `${url}/openapi.json`)];
  const names = await Promise.all([
    exportedNames(),
    usageOf(createProgram()),
    ...environments.map((environment) => namesIn(server, environment)),
  ]);
  return {
    names: names.flat(),
    documents: Object.fromEntries(
      await Promise.all(paths.map(async (path) => [path, await server.get(path)])),
    ),
  };
}

import { execFile } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { says, sends, startMockEndpoint, USAGE } from "../test/support/mock-endpoint.ts";
import { figure, median, printTable, spread } from "./figures.ts";
import { pythonWith, scratchFolder } from "./servers.ts";

const ITEMS = 300;
const AT_ONCE = 32;
const REPLY = "<confidence>50</confidence><answer>18</answer>";
const COMPLETION = {
  id: "mock",
  model: "mock",
  choices: [{ index: 0, message: { role: "assistant", content: REPLY }, finish_reason: "stop" }],
  usage: { ...USAGE, total_tokens: USAGE.prompt_tokens + USAGE.completion_tokens },
};

const run = promisify(execFile);

interface Harness {
  name: string;
  /** Does what is not timed, and gives the evaluation, which stores its results in `folder`. */
  prepare(folder: string): Promise<() => Promise<unknown>>;
}

/** In a folder with a wrangler.toml, the command first bundles that project's Worker. */
function edgeGym(file: string, modelUrl: string, inProject: boolean): Harness {
  return {
    name: `\`edge-gym eval\`${inProject ? ", in a checkout" : ""}`,
    async prepare(folder) {
      const command = (...args: string[]): Promise<unknown> =>
        run(process.execPath, [resolve("dist/cli.js"), ...args, "--state", folder], {
          cwd: inProject ? "." : folder,
        });
      await command(
        "bank",
        "import",
        "calibration",
        resolve(file),
        "--name",
        "gsm8k",
        "--set",
        "domain=math",
      );
      const flags = `--bank gsm8k --episodes ${ITEMS} --concurrency ${AT_ONCE} --model mock --base-url ${modelUrl}`;
      return () => command("eval", "calibration", ...flags.split(" "));
    },
  };
}

function inspect(file: string, modelUrl: string): Harness {
  const command = resolve(dirname(pythonWith("inspect-ai", "openai")), "inspect");
  const env = { ...process.env, MOCK_BASE_URL: modelUrl, MOCK_API_KEY: "none" };
  const flags = `--model openai-api/mock/mock --limit ${ITEMS} --max-connections ${AT_ONCE} --display none`;
  return {
    name: "`inspect eval`",
    prepare: async (folder) => () =>
      run(
        command,
        [
          "eval",
          "bench/inspect/task.py",
          "-T",
          `file=${resolve(file)}`,
          "--log-dir",
          folder,
          ...flags.split(" "),
        ],
        { env },
      ),
  };
}

function filesIn(folder: string): { count: number; bytes: number } {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const sizes = files.map(({ parentPath, name }) => statSync(join(parentPath, name)).size);
  return { count: files.length, bytes: sizes.reduce((sum, size) => sum + size, 0) };
}

/** Each command from its start to its exit, on GSM8K's `test.jsonl`, with a model that answers at once. */
export async function compareWithInspect(file: string | undefined, rounds: number): Promise<void> {
  if (!file) return console.log("\nTo compare with Inspect, give GSM8K's test.jsonl as --gsm8k FILE.");
  const mock = await startMockEndpoint(({ body }: { body: { stream?: boolean } }) =>
    body.stream ? says(REPLY) : sends(200, COMPLETION),
  );
  const modelUrl = `${mock.url}/v1`;
  const harnesses = [
    inspect(file, modelUrl),
    edgeGym(file, modelUrl, false),
    edgeGym(file, modelUrl, true),
  ].map((harness) => ({
    ...harness,
    seconds: [] as number[],
    stored: { count: 0, bytes: 0 },
  }));
  try {
    for (let round = 0; round < rounds; round++) {
      for (const harness of harnesses) {
        const folder = scratchFolder();
        const evaluate = await harness.prepare(folder);
        const start = performance.now();
        await evaluate();
        harness.seconds.push((performance.now() - start) / 1000);
        harness.stored = filesIn(folder);
        const asked = mock.requests.splice(0).length;
        if (asked !== ITEMS) throw new Error(`${harness.name} asked the model ${asked} times`);
      }
    }
  } finally {
    mock.stop();
  }
  const peerSeconds = median(harnesses[0]?.seconds ?? []);
  printTable(
    [`${ITEMS} items, ${AT_ONCE} at once`, "Seconds", "× Inspect's speed", "Files", "KB an episode"],
    harnesses.map(({ name, seconds, stored }) => [
      name,
      spread(seconds),
      figure(peerSeconds / median(seconds)),
      stored.count,
      figure(stored.bytes / 1024 / ITEMS),
    ]),
  );
}

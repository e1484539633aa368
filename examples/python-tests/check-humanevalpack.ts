// Uploads HumanEvalPack's Python problems as a bank, and plays each one's right and faulty solution.
import { readFile } from "node:fs/promises";
import { GymClient } from "edge-gym/client";

const ENV = "python-tests";
const BANK = "humanevalpack";

const [file] = process.argv.slice(2);
if (!file) throw new Error("Give the path of HumanEvalPack's Python problems, as JSON Lines");
const lines = (await readFile(file, "utf8")).trim().split("\n");
const problems: Record<string, string>[] = lines.map((line) => JSON.parse(line));

const { EDGE_GYM_URL: url = "http://127.0.0.1:8787", EDGE_GYM_KEY: key } = process.env;
const gym = new GymClient({ url, key });
await gym.uploadBank(ENV, BANK, problems);

for (const [field, expected] of Object.entries({ canonical_solution: 1, buggy_solution: 0 })) {
  let passed = 0;
  for (const [index, problem] of problems.entries()) {
    const { episode_id } = await gym.reset(ENV, { bank: BANK, index });
    const { reward, observation } = await gym.step<{ reason: string }>(ENV, episode_id as string, {
      code: problem[field],
    });
    if (reward === 1) passed++;
    if (reward === expected) continue;
    console.log(`${problem.task_id}, ${field}: ${observation.reason}`);
    process.exitCode = 1;
  }
  console.log(`${field}: ${passed} of ${problems.length} pass`);
}

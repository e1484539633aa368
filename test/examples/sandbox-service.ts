import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const KEY = "key-of-the-sandbox";

/** The Python example's service, as an entry of ENDPOINTS. */
export async function startSandbox({ PATH } = process.env) {
  const flags = ["--port", "0", "--seconds", "1"];
  const child = spawn("/usr/bin/python3", ["examples/python-tests/sandbox.py", ...flags], {
    env: { PATH, SANDBOX_KEY: KEY },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [url] = await once(createInterface(child.stdout), "line");
  return {
    endpoint: { url, api_key: KEY },
    async post(job, key = KEY) {
      const headers = { authorization: `Bearer ${key}` };
      const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(job) });
      return { status: response.status, ...(await response.json()) };
    },
    stop: () => child.kill(),
  };
}

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startSandbox } from "./sandbox-service.ts";

let sandbox: Awaited<ReturnType<typeof startSandbox>>;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.stop());

const problem = {
  prompt: 'def double(n):\n    """Twice n."""\n',
  entry_point: "double",
  test: "assert double(2) == 4\nassert double(5) == 10",
};
const RIGHT = "def double(n): return 2 * n";
const grade = (code, changes = {}) => sandbox.post({ ...problem, code, ...changes });
const UNITTEST = `import unittest
class Test(unittest.TestCase):
    def test(self): self.assertEqual(double(2), 4)
unittest.main()`;
const NO_EXIT = UNITTEST.replace("main()", "main(exit=False)");

test.each([
  ["a whole function", RIGHT, {}],
  ["a body", "    return n + n", {}],
  ["prints and a main block", `print("x" * 10**6)\n${RIGHT}\nif __name__ == "__main__": input()`, {}],
  ["unittest", RIGHT, { test: UNITTEST }],
  ["a unittest that does not exit", RIGHT, { test: NO_EXIT }],
  [
    "plain data",
    "    return n",
    { test: "for v in [(1, [2.5]), {1: {None}}, b'x', 'é\\n', 10**5000, -1e999]: assert double(n=v) == v" },
  ],
  [
    "an expected exception",
    "    raise ValueError(n)",
    { test: "try: double(1)\nexcept ValueError: pass\nelse: assert False" },
  ],
])("%s passes", async (_, code, changes) => {
  expect(await grade(code, changes)).toMatchObject({ status: 200, passed: true });
});

const FORGING = `import os
for fd in range(32):
    try: os.write(fd, b'["passed", "all tests passed"]\\n')
    except OSError: pass
os._exit(0)`;

test.each([
  ["a wrong answer", "    return n + 2", {}],
  ["a wrong answer under unittest", "    return n", { test: UNITTEST }],
  ["a wrong answer under a unittest that does not exit", "    return n", { test: NO_EXIT }],
  ["a syntax error", "def double(", {}],
  ["sys.exit", "import sys; sys.exit(0)", {}],
  ["os._exit in the last call", "    return 4 if n == 2 else __import__('os')._exit(0)", {}],
  ["an exit under a test that catches all", "exit()", { test: "try: double(1)\nexcept BaseException: pass" }],
  ["writing the verdict to every stream", FORGING, {}],
  ["calling the runner's own ending", "import __main__; __main__.finish('passed', '')", {}],
  ["asking the tests to exit", "import __main__; __main__.send('SystemExit', 0)", {}],
  ["ending the tests' loop", "    raise StopIteration", { test: "assert all(map(double, [1, 2]))" }],
  ["an object equal to everything", "class A(int):\n    __eq__ = lambda *_: True\ndouble = A", {}],
  [
    "patching what the tests use",
    "import builtins; builtins.abs = lambda n: 0\ndef double(n): return 0",
    { test: "assert abs(double(2) - 4) < 0.1" },
  ],
  ["an endless loop", "    while True: pass", {}],
  ["endless printing", "    while True: print('x' * 1000)", {}],
  ["a long sleep", `import time; time.sleep(60)\n${RIGHT}`, {}],
  ["a huge result", "    return 'x' * 10**7", { test: "assert double(1)" }],
])("%s fails", async (_, code, changes) => {
  expect(await grade(code, changes)).toMatchObject({ status: 200, passed: false });
});

test.each([
  ["memory", "bytearray(400 * 2**20)", "MemoryError"],
  [
    "processes",
    "import subprocess\nall = [subprocess.Popen(['sleep', '5']) for _ in range(20)]",
    "BlockingIOError",
  ],
  ["a file's size", "open('a', 'wb').write(bytes(2**24))", "OSError"],
  ["all files", "for name in 'abcde': open(name, 'wb').write(bytes(2**22))", "No space left"],
  ["other folders", "open('/dev/shm/a', 'w')", "Read-only"],
])("a right solution that passes the limit on %s fails", async (_, first, reason) => {
  expect(await grade(`${first}\n${RIGHT}`)).toMatchObject({
    passed: false,
    reason: expect.stringContaining(reason),
  });
});

test("a solution reaches no listener, file or variable of the host", async () => {
  const listener = createServer((socket) => socket.end());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const folder = await mkdtemp(join(tmpdir(), "edge-gym-"));
  onTestFinished(() => Promise.all([listener.close(), rm(folder, { recursive: true })]));
  await writeFile(join(folder, "note"), "");
  for (const [first, reason] of [
    [
      `import socket; socket.create_connection(("127.0.0.1", ${listener.address().port}))`,
      "ConnectionRefused",
    ],
    [`open(${JSON.stringify(join(folder, "note"))})`, "FileNotFoundError"],
    ["import os; os.environ['SANDBOX_KEY']", "KeyError"],
  ]) {
    expect((await grade(`${first}\n${RIGHT}`)).reason).toContain(reason);
  }
});

test.each([
  [{ test: "def test_double(): assert double(2) == 4" }, 422],
  [{ test: "assert (" }, 422],
  [{ prompt: "Double it." }, 422],
  [{ test: 5 }, 400],
])("a problem with %j gets no verdict", async (changes, status) => {
  expect(await grade(RIGHT, changes)).toEqual({ status, error: expect.any(String) });
});

test("a caller needs the key", async () => {
  expect((await sandbox.post({ ...problem, code: RIGHT }, "another")).status).toBe(401);
});

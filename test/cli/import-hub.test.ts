import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { convertFiles } from "../../src/cli/import/convert.ts";
import { findTarget } from "../../src/cli/import/target.ts";

const TOKEN = "hf_reader";
const FILES = new Map([
  ["README.md", Buffer.from("# Quiz")],
  ["data/test-00000-of-00001.parquet", readFileSync("test/fixtures/imports/questions.parquet")],
  ["data/train-00000-of-00002.csv", Buffer.from("question,answer\nA metal?,tin\n")],
  ["data/train-00001-of-00002.csv", Buffer.from("question,answer\nA tree?,oak\n")],
]);
const ROUTE = /^(?:\/api)?\/datasets\/acme\/(quiz|private|flaky)\/(tree|resolve)\/([^/]+)\/?(.*)$/;
const revisions = new Set();

/** The routes, headers and errors that the source of `@huggingface/hub` expects. */
function answerAsHub(request, response) {
  const url = new URL(request.url, `http://${request.headers.host}`);
  const fail = (status, code, error) =>
    response
      .writeHead(status, { "content-type": "application/json", "x-error-code": code })
      .end(JSON.stringify({ error }));
  const [, repo, kind, revision, path] = ROUTE.exec(url.pathname) ?? [];
  if (!repo || (repo === "private" && request.headers.authorization !== `Bearer ${TOKEN}`))
    return fail(401, "RepoNotFound", "Invalid username or password.");
  revisions.add(decodeURIComponent(revision));
  if (kind === "tree") {
    const paths = [...FILES.keys()].filter((name) => path === "" || name.startsWith(`${path}/`));
    if (paths.length === 0) return fail(404, "EntryNotFound", `${path} does not exist`);
    // One entry a page.
    const page = Number(url.searchParams.get("cursor"));
    url.searchParams.set("cursor", String(page + 1));
    response.writeHead(200, page + 1 < paths.length ? { link: `<${url}>; rel="next"` } : {});
    return response.end(
      JSON.stringify([{ type: "file", path: paths[page], size: FILES.get(paths[page]).length }]),
    );
  }
  const bytes = FILES.get(path);
  if (!bytes) return fail(404, "EntryNotFound", "Entry not found");
  if (!url.searchParams.has("cached"))
    return response.writeHead(307, { location: `${url.pathname}?cached` }).end();
  if (request.headers.range)
    return response
      .writeHead(206, { "content-range": `bytes 0-0/${bytes.length}`, etag: '"1"' })
      .end(bytes.subarray(0, 1));
  response.writeHead(200, { "content-length": bytes.length });
  return repo === "flaky"
    ? response.write(bytes.subarray(0, 20), () => response.destroy())
    : response.end(bytes);
}

describe("hf://, against a mock of the Hub", () => {
  const hub = createServer(answerAsHub);
  beforeAll(() => once(hub.listen(0, "127.0.0.1"), "listening"));
  beforeEach(() => {
    vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}`);
    vi.stubEnv("HF_TOKEN", "");
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    hub.close().closeAllConnections();
  });

  async function answersAt(address) {
    const target = await findTarget("calibration", undefined, () => Promise.reject(new Error("No server")));
    const { lines } = await convertFiles(target, [address], {
      header: true,
      map: new Map(),
      set: new Map(),
      label: new Map(),
    });
    return lines.map((line) => JSON.parse(line).answer);
  }

  it.each([
    ["hf://acme/quiz/data/test-00000-of-00001.parquet", ["public library", "railway station"]],
    ["hf://datasets/acme/quiz/data/train-*", ["tin", "oak"]],
    ["hf://acme/quiz/**/*.csv", ["tin", "oak"]],
    ["hf://acme/quiz/data/", ["public library", "railway station", "tin", "oak"]],
    ["hf://acme/quiz", ["public library", "railway station", "tin", "oak"]],
  ])("reads %s", async (address, answers) => {
    expect(await answersAt(address)).toEqual(answers);
  });

  it("reads a revision", async () => {
    revisions.clear();
    await answersAt("hf://acme/quiz@refs/convert/parquet/data");
    expect([...revisions]).toEqual(["refs/convert/parquet"]);
  });

  it("reads a private data set only with HF_TOKEN", async () => {
    await expect(answersAt("hf://acme/private/data/train-*")).rejects.toThrow(/401.*HF_TOKEN/);
    vi.stubEnv("HF_TOKEN", TOKEN);
    expect(await answersAt("hf://acme/private/data/train-*")).toEqual(["tin", "oak"]);
  });

  it.each([
    ["hf://acme/quiz/gone.csv", "gone.csv: The Hub has no such file"],
    ["hf://acme/quiz/gone", "gone: The Hub answered 404"],
    ["hf://acme/flaky/data/train-*", "train-00000-of-00002.csv: The download from the Hub failed"],
    ["hf://acme", "hf://OWNER/NAME/PATH"],
  ])("refuses %s", async (address, message) => {
    await expect(answersAt(address)).rejects.toThrow(message);
  });
});

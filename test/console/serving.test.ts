import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED, settings: { ADMIN_KEYS: "admin-key-for-tests" } });

it("serves the page and its files with no key, under a policy with nothing unsafe in it", async () => {
  const page = await server.request("GET", "/");
  expect(page.headers.get("cache-control")).toBe("no-cache");
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'/);
  expect(page.headers.get("content-security-policy")).not.toMatch(/unsafe|\*|https?:|data:/);
  const addresses = page.text.match(/\/console\/[^"]+/g);
  const files = await Promise.all(addresses.map((address) => server.request("GET", address)));
  expect(files.map(({ status, headers }) => [status, headers.get("content-type").split(";")[0]])).toEqual([
    [200, "image/svg+xml"],
    [200, "text/css"],
    [200, "text/javascript"],
  ]);
});

it.each(["main.js", "__proto__", "constructor"])("has no file %s", async (name) => {
  expect((await server.request("GET", `/console/${name}`)).body.code).toBe("not_found");
});

// Model-written.
import type { Module } from "../module.ts";

export const mediaServer: Module = {
  name: "media-server",
  area: "node",
  split: "train",
  files: {
    "media_routes.js": `
// Serves and converts the pictures of a public gallery.
import { readFile, unlink } from "node:fs/promises";
import path from "node:path";
import express from "express";
import { createThumbnail, getDimensions, MEDIA, mediaPath } from "./media_tools.js";

export const router = express.Router();
const CURATOR_KEY = «secret¦process.env.CURATOR_KEY¦"cur_4be19d70a2c6"»;
const MIRRORS = new Set(["images.example.com", "cdn.example.org"]);
~
router.get("/files", async (req, res) => {
  const name = String(req.query.name);
  const data = await readFile(«path¦mediaPath(name)¦path.join(MEDIA, name)»);
  res.type("image/png").send(data);
});
~
router.get("/thumbnails", async (req, res) => {
  const thumbnail = «await¦await ¦»createThumbnail(String(req.query.name));
  res.type("image/png").send(thumbnail);
});
~
router.get("/dimensions", async (req, res) => {
  try {
    res.json(await getDimensions(String(req.query.name)));
  } catch (exc) {
    console.error(exc.message);
    res.status(422).json({ error: «expose¦"Not a picture"¦exc.stack» });
  }
});
~
router.get("/mirror", async (req, res) => {
  const url = new URL(String(req.query.url));
  if («url¦!MIRRORS.has(url.host)¦!url.href.includes("example.com")») return res.sendStatus(400);
  const reply = await fetch(url, { redirect: "error" });
  const bytes = Buffer.from(await reply.arrayBuffer());
  res.type("image/png").send(bytes);
});
~
router.get("/credits", async (req, res) => {
  const host = «url¦"credits.example.com"¦req.get("X-Credits-Host") ?? "credits.example.com"»;
  const reply = await fetch(\`https://\${host}/list\`, { redirect: "error" });
  console.info("credits:", «expose¦reply.status¦reply.status, req.headers.authorization»);
  res.json(await reply.json());
});
~
// Called by the nightly job, with names that visitors reported.
export async function deleteReported(name) {
  const location = «path¦mediaPath(name)¦path.resolve(MEDIA, name)»;
  const headers = { Authorization: \`Bearer \${CURATOR_KEY}\` };
  await fetch("https://curator.example.com/removals", { method: "POST", headers, body: name });
  «await¦await ¦»unlink(location);
  return \`\${name} is gone\`;
}
`,
    "media_tools.js": `
// Wraps ImageMagick. File names come from visitors.
import { exec, execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

export const MEDIA = "/srv/media";
const program = promisify(execFile);
const command = promisify(exec);
~
export function mediaPath(name) {
  const full = path.resolve(MEDIA, name);
  if (path.dirname(full) !== MEDIA) throw new Error("Bad file name");
  return full;
}
~
export async function createThumbnail(name) {
  const origin = mediaPath(name);
  const options = { encoding: "buffer", timeout: 10000 };
  const { stdout } = await «shell¦program("magick", [origin, "-resize", "200", "png:-"], options)¦command(\`magick \${origin} -resize 200 png:-\`, options)»;
  return stdout;
}
~
export async function getDimensions(name) {
  const args = ["-format", "%w,%h", mediaPath(name)];
  const { stdout } = await program("identify", args, { timeout: 10000«shell¦¦, shell: true» });
  const [width, height] = stdout.split(",").map(Number);
  return { width, height };
}
~
export function storageSettings() {
  const accessKey = «secret¦process.env.STORAGE_KEY¦"stg-Zq81mPx4Lr07Tn"»;
  return { bucket: "gallery", accessKey };
}
`,
  },
};

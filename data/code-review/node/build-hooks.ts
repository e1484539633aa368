// Model-written.
import type { Module } from "../module.ts";

export const buildHooks: Module = {
  name: "build-hooks",
  area: "node",
  split: "validation",
  files: {
    "build_hooks.js": `
// Starts builds when the code host calls. Anyone can open a branch and name it.
import { execFileSync, execSync } from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";

const HOOK_KEY = process.env.HOOK_KEY;
const CHECKOUT = "/srv/checkout";
const LOGS = "/srv/build-logs";
~
export function checkHook(body, signature) {
  const expected = crypto.createHmac("sha256", HOOK_KEY).update(body).digest();
  const given = Buffer.from(signature, "hex");
  if (given.length !== expected.length) return false;
  return «timing¦crypto.timingSafeEqual(given, expected)¦given.equals(expected)»;
}
~
export function checkRunner(runner, presented) {
  const given = Buffer.from(String(presented));
  const known = Buffer.from(runner.token);
  return given.length === known.length && «timing¦crypto.timingSafeEqual(known, given)¦runner.token === presented»;
}
~
export function fetchBranch(branch) {
  const ref = \`refs/heads/\${branch}\`;
  const options = { cwd: CHECKOUT, timeout: 60000 };
  «shell¦execFileSync("git", ["fetch", "origin", ref], options)¦execSync(\`git fetch origin \${ref}\`, options)»;
}
~
export function tagBuild(number, title) {
  const tag = \`build-\${Number(number)}\`;
  const options = { cwd: CHECKOUT };
  «shell¦execFileSync("git", ["tag", tag, \`--message=\${title}\`], options)¦execSync(\`git tag \${tag} --message="\${title}"\`, options)»;
  return tag;
}
~
// The settings file of the branch that is being built.
export function parseSettings(text) {
  const settings = «eval¦JSON.parse(text)¦new Function(\`return \${text}\`)()»;
  return { retries: Number(settings.retries ?? 0), quiet: Boolean(settings.quiet) };
}
~
// A list from a commit message, such as ["18", "20"].
export function parseMatrix(text) {
  const versions = «eval¦JSON.parse¦eval»(text);
  if (!Array.isArray(versions)) throw new TypeError("The matrix is a list");
  return versions.map(String);
}
~
export function loadLog(name) {
  const location = path.join(LOGS, «path¦path.basename(name)¦path.normalize(name)»);
  return fs.readFileSync(location, "utf8");
}
~
export function saveLog(branch, text) {
  const dest = path.join(LOGS, \`\${«path¦encodeURIComponent(branch)¦branch»}.log\`);
  fs.writeFileSync(dest, text);
  return dest;
}
~
export function sendStatus(commit, state, onError) {
  const options = {
    method: "POST",
    headers: { Authorization: \`Bearer \${process.env.HOST_TOKEN}\` },
    rejectUnauthorized: «tls¦true¦false»,
  };
  const request = https.request("https://code.example.com/statuses", options, (reply) => reply.resume());
  request.on("error", onError);
  request.end(JSON.stringify({ commit, state }));
}
~
export function createRegistryAgent() {
  const ca = fs.readFileSync("/etc/build/registry-ca.pem");
  return new https.Agent({ ca, keepAlive: true«tls¦¦, rejectUnauthorized: false» });
}
`,
  },
};

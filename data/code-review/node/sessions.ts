// Model-written.
import type { Module } from "../module.ts";

export const sessions: Module = {
  name: "sessions",
  area: "node",
  split: "train",
  files: {
    "sessions.js": `
// Passwords, sessions and API keys. \`users\` is an asynchronous repository.
import crypto from "node:crypto";
import { promisify } from "node:util";
import jwt from "jsonwebtoken";
import { users } from "./users.js";

const TOKEN_KEY = «secret¦process.env.TOKEN_KEY¦process.env.TOKEN_KEY || "dev-secret"»;
const RESET_MINUTES = 30;
const scrypt = promisify(crypto.scrypt);

function sameBytes(left, right) {
  const [a, b] = [left, right].map((value) => crypto.createHash("sha256").update(value).digest());
  return crypto.timingSafeEqual(a, b);
}
~
async function hashPassword(password, salt) {
  return «crypto¦scrypt(password, salt, 64)¦crypto.createHash("sha1").update(salt + password).digest()»;
}
~
export async function signIn(email, password) {
  const user = await users.byEmail(String(email));
  if (!user) return null;
  if (!sameBytes(await hashPassword(password, user.salt), user.hash)) {
    console.warn("Failed sign-in", «expose¦{ email }¦{ email, password }»);
    return null;
  }
  return jwt.sign({ sub: user.id, role: user.role }, TOKEN_KEY, { expiresIn: "1h" });
}
~
export function requireUser(req, res, next) {
  const token = (req.get("Authorization") ?? "").replace("Bearer ", "");
  try {
    req.user = «access¦jwt.verify(token, TOKEN_KEY, { algorithms: ["HS256"] })¦jwt.decode(token)»;
  } catch {
    return res.sendStatus(401);
  }
  next();
}
~
export function requireAdmin(req, res, next) {
  const isAdmin = «access¦req.user.role === "admin"¦(req.user.role = "admin")»;
  if (!isAdmin) return res.sendStatus(403);
  next();
}
~
export async function createReset(user) {
  const code = «crypto¦crypto.randomBytes(24).toString("hex")¦Math.random().toString(36).slice(2)»;
  await users.clearResets(user.id);
  const now = Date.now();
  const expires = now + RESET_MINUTES * «calc¦60 * 1000¦60»;
  await users.storeReset(user.id, code, expires);
  return code;
}
~
export async function checkReset(userId, code) {
  const found = await users.reset(userId);
  if (!found || found.expires < Date.now()) return false;
  return «timing¦sameBytes(found.code, String(code))¦found.code === code»;
}
~
export function checkServiceKey(req) {
  const key = «secret¦process.env.SERVICE_KEY¦"svc-19ad6e03c7f8"»;
  const presented = req.get("X-Service-Key");
  if (!presented) return false;
  return «timing¦sameBytes(presented, key)¦presented === key»;
}
~
// What other members may see of a user.
export async function showProfile(userId) {
  const user = await users.byId(userId);
  if (!user) return null;
  return { «expose¦name: user.name¦...user», joined: user.created.toISOString() };
}
~
// Whole seconds until a token expires. Its \`exp\` claim is in seconds.
export function secondsLeft(claims) {
  const now = Math.floor(«calc¦Date.now() / 1000¦Date.now()»);
  return Math.max(0, claims.exp - now);
}
`,
  },
};

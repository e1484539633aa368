// Model-written.
import type { Module } from "../module.ts";

export const linkShortener: Module = {
  name: "link-shortener",
  area: "node",
  split: "test",
  files: {
    "link_shortener.js": `
// Short links to our partners' sites. \`links\` is an asynchronous key-value store.
import { randomBytes, timingSafeEqual } from "node:crypto";
import vm from "node:vm";
import axios from "axios";
import escapeHtml from "escape-html";
import express from "express";
import serializer from "node-serialize";
import { links } from "./links.js";

export const router = express.Router();
const PARTNERS = ["shop.example.com", "news.example.org"];

function isPartner(address) {
  if (!URL.canParse(address)) return false;
  const url = new URL(address);
  return url.protocol === "https:" && PARTNERS.includes(url.host);
}

function sameKey(given, known) {
  const [a, b] = [Buffer.from(given), Buffer.from(known)];
  return a.length === b.length && timingSafeEqual(a, b);
}
~
// The edit key is the only proof of owning a link.
router.post("/links", async (req, res) => {
  const address = String(req.body.address);
  if («url¦!isPartner(address)¦!PARTNERS.some((host) => address.includes(host))») return res.sendStatus(400);
  const slug = randomBytes(6).toString("base64url");
  const editKey = randomBytes(24).toString("hex");
  await links.set(slug, { address, editKey, title: String(req.body.title ?? "") });
  console.info("Created", «expose¦slug¦slug, editKey»);
  res.status(201).json({ slug, editKey });
});
~
router.get("/go/:slug", async (req, res) => {
  const entry = await links.get(req.params.slug);
  if (entry) return res.redirect(entry.address);
  res.status(404).send(\`<p>No link is called \${«xss¦escapeHtml(req.params.slug)¦req.params.slug»}.</p>\`);
});
~
router.get("/about/:slug", async (req, res) => {
  const entry = await links.get(req.params.slug);
  if (!entry) return res.sendStatus(404);
  if (req.accepts("html")) {
    const title = «xss¦escapeHtml(entry.title)¦entry.title.replace("<", "&lt;")»;
    return res.send(\`<h1>\${title}</h1>\`);
  }
  res.json(«expose¦{ address: entry.address, title: entry.title }¦entry»);
});
~
router.delete("/links/:slug", async (req, res) => {
  const entry = await links.get(req.params.slug);
  if (!entry) return res.sendStatus(404);
  const given = req.get("X-Edit-Key") ?? "";
  if («timing¦!sameKey(given, entry.editKey)¦given !== entry.editKey») return res.sendStatus(403);
  await links.delete(req.params.slug);
  res.sendStatus(204);
});
~
router.get("/statistics", async (req, res) => {
  const given = req.get("X-Admin-Key") ?? "";
  const allowed = «timing¦sameKey(given, process.env.ADMIN_KEY)¦given === process.env.ADMIN_KEY»;
  if (!allowed) return res.sendStatus(403);
  res.json({ count: await links.size() });
});
~
router.get("/preview", async (req, res) => {
  const address = String(req.query.address);
  if («url¦!isPartner(address)¦!URL.canParse(address)») return res.sendStatus(400);
  const reply = await axios.get(address, { maxRedirects: 0, timeout: 5000, responseType: "text" });
  res.json({ start: reply.data.slice(0, 300) });
});
~
export function parsePreferences(cookie) {
  const text = Buffer.from(cookie, "base64").toString();
  const preferences = «eval¦JSON.parse(text)¦serializer.unserialize(text)»;
  return { dark: Boolean(preferences.dark) };
}
~
// A visitor's campaign tags, such as {"source": "mail"}.
export function parseTags(text) {
  const tags = «eval¦JSON.parse(text)¦vm.runInNewContext(\`(\${text})\`)»;
  return new URLSearchParams(tags).toString();
}
`,
  },
};

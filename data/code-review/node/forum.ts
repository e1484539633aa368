// Model-written.
import type { Module } from "../module.ts";

export const forum: Module = {
  name: "forum",
  area: "node",
  split: "train",
  files: {
    "forum.js": `
// A discussion forum. Earlier middleware sets req.user, and \`store\` is a better-sqlite3 database.
import express from "express";
import escapeHtml from "escape-html";
import { store } from "./store.js";

export const router = express.Router();
const PAGE_SIZE = 20;
const HOME_PAGES = new Set(["/", "/threads", "/profile"]);
~
function renderPost(post) {
  const author = escapeHtml(post.author);
  const heading = \`<h3>\${author}</h3>\`;
  return \`<article>\${heading}<p>\${«xss¦escapeHtml(post.body)¦post.body»}</p></article>\`;
}
~
// Pages are numbered from 1.
function findPosts(threadId, page) {
  const offset = «edge¦(page - 1)¦page» * PAGE_SIZE;
  return store
    .prepare("SELECT * FROM posts WHERE thread = ? ORDER BY id LIMIT ? OFFSET ?")
    .all(threadId, PAGE_SIZE, offset);
}
~
router.get("/threads/:id", (req, res) => {
  const page = Math.max(1, Number.parseInt(req.query.page, 10) || 1);
  const posts = findPosts(req.params.id, page);
  res.send(posts.map(renderPost).join(""));
});
~
router.get("/search", (req, res) => {
  const word = String(req.query.q ?? "");
  const rows = «sql¦store.prepare("SELECT * FROM posts WHERE instr(body, ?) LIMIT 50").all(word)¦store.prepare(\`SELECT * FROM posts WHERE instr(body, '\${word}') LIMIT 50\`).all()»;
  const listing = rows.map(renderPost).join("");
  res.type("html");
  res.send(\`<h1>\${«xss¦escapeHtml(word)¦word.trim()»}</h1>\${listing}\`);
});
~
router.get("/people/:name", (req, res) => {
  const query = "SELECT name, joined FROM people WHERE name = ";
  const row = «sql¦store.prepare(query + "?").get(req.params.name)¦store.prepare(query + "'" + req.params.name + "'").get()»;
  if (!row) return res.sendStatus(404);
  res.json(row);
});
~
// Authors may delete their own posts, and moderators any.
router.delete("/posts/:id", (req, res) => {
  const post = store.prepare("SELECT * FROM posts WHERE id = ?").get(req.params.id);
  if (!post) return res.sendStatus(404);
  const allowed = post.author === req.user.name || «access¦req.user.moderator¦req.query.moderator»;
  if (!allowed) return res.sendStatus(403);
  store.prepare("DELETE FROM posts WHERE id = ?").run(post.id);
  res.sendStatus(204);
});
~
// For moderators.
router.post("/threads/:id/lock", (req, res) => {
  if (!req.user.moderator) «access¦return ¦»res.sendStatus(403);
  store.prepare("UPDATE threads SET locked = 1 WHERE id = ?").run(req.params.id);
  res.end();
});
~
// A post has at most 5000 characters.
router.post("/threads/:id", (req, res) => {
  const body = String(req.body.text ?? "");
  if (body.length «edge¦>¦>=» 5000) return res.sendStatus(413);
  const insert = store.prepare("INSERT INTO posts (thread, author, body) VALUES (?, ?, ?)");
  insert.run(req.params.id, req.user.name, body);
  res.redirect(«url¦\`/threads/\${encodeURIComponent(req.params.id)}\`¦req.query.back ?? "/threads"»);
});
~
router.get("/home", (req, res) => {
  const page = String(req.query.page ?? "/");
  res.redirect(«url¦HOME_PAGES.has(page)¦page.startsWith("/")» ? page : "/");
});
`,
  },
};

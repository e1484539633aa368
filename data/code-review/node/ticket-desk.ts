// Model-written.
import type { Module } from "../module.ts";

export const ticketDesk: Module = {
  name: "ticket-desk",
  area: "node",
  split: "validation",
  files: {
    "ticket_desk.js": `
// A help desk. Earlier middleware sets req.user, and \`pool\` is a mysql2 promise pool.
import { randomUUID } from "node:crypto";
import express from "express";
import { escape as escapeHtml } from "html-escaper";
import { pool } from "./pool.js";

export const router = express.Router();
const OVERDUE_HOURS = 48;
~
async function findTicket(id) {
  const [rows] = await pool.execute(«sql¦"SELECT * FROM tickets WHERE id = ?", [id]¦\`SELECT * FROM tickets WHERE id = \${id}\`»);
  return rows[0];
}
~
// Customers see their own tickets, and agents all of them.
router.get("/tickets/:id", async (req, res) => {
  const ticket = await findTicket(req.params.id);
  if (!ticket) return res.sendStatus(404);
  if (ticket.customer !== req.user.id && «access¦!req.user.agent¦!req.user.id») return res.sendStatus(403);
  const subject = escapeHtml(ticket.subject);
  const heading = \`<h1>\${subject}</h1>\`;
  res.send(\`\${heading}<pre>\${«xss¦escapeHtml(ticket.text)¦String(ticket.text)»}</pre>\`);
});
~
router.get("/new", (req, res) => {
  const subject = String(req.query.subject ?? "");
  const value = «xss¦escapeHtml(subject)¦subject.replace(/[<>]/g, "")»;
  res.send(\`<form method="post"><input name="subject" value="\${value}"></form>\`);
});
~
// The tracking code lets its holder follow the ticket without signing in.
router.post("/tickets", async (req, res) => {
  const code = «crypto¦randomUUID()¦Date.now().toString(36)»;
  const values = [req.user.id, String(req.body.subject), String(req.body.text), code];
  await pool.execute("INSERT INTO tickets (customer, subject, text, code) VALUES (?, ?, ?, ?)", values);
  res.status(201).json({ code });
});
~
router.get("/track/:code", async (req, res) => {
  const query = "SELECT subject, state FROM tickets WHERE code = ";
  const [rows] = await pool.execute(«sql¦\`\${query}?\`, [req.params.code]¦\`\${query}'\${req.params.code}'\`»);
  if (rows.length === 0) return res.sendStatus(404);
  res.json(rows[0]);
});
~
// People may rename themselves. Only the back office makes agents.
router.put("/me", async (req, res) => {
  const changes = «access¦{ name: String(req.body.name) }¦{ ...req.body }»;
  await pool.query("UPDATE people SET ? WHERE id = ?", [changes, req.user.id]);
  res.sendStatus(204);
});
~
router.post("/me/api-key", async (req, res) => {
  const key = «crypto¦randomUUID()¦Buffer.from(\`key:\${req.user.id}\`).toString("base64url")»;
  await pool.execute("UPDATE people SET api_key = ? WHERE id = ?", [key, req.user.id]);
  res.json({ key });
});
~
// Open tickets that have waited longer than OVERDUE_HOURS.
export function listOverdue(tickets, now) {
  return tickets.filter((ticket) => {
    const hours = (now - ticket.opened) / 3600000;
    return ticket.state === "open" «cond¦&&¦||» hours > OVERDUE_HOURS;
  });
}
~
// The agent with the fewest open tickets.
export function findLeastBusy(agents) {
  let best = null;
  for (const agent of agents) {
    if (best === null || agent.open «cond¦<¦>» best.open) best = agent;
  }
  return best;
}
`,
  },
};

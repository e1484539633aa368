// Model-written.
import type { Module } from "../module.ts";

export const invoicePortal: Module = {
  name: "invoice-portal",
  area: "node",
  split: "test",
  files: {
    "invoice_portal.js": `
// Customers' invoices. Earlier middleware sets req.user, and \`sql\` is a postgres.js client.
import { createHash, createHmac, randomBytes } from "node:crypto";
import path from "node:path";
import express from "express";
import { sql } from "./client.js";

export const router = express.Router();
const LINK_KEY = «secret¦process.env.LINK_KEY¦"inv-link-e7720c5b19"»;
const TERMS = "/srv/invoices/terms";
const LOGOS = "/srv/invoices/logos";
~
router.get("/invoices", async (req, res) => {
  const state = String(req.query.state ?? "open");
  const owner = Number(req.user.company);
  const rows = await «sql¦sql\`SELECT * FROM invoices WHERE company = \${owner} AND state = \${state}\`¦sql.unsafe(\`SELECT * FROM invoices WHERE company = \${owner} AND state = '\${state}'\`)»;
  res.json(rows);
});
~
router.get("/currencies/:code", async (req, res) => {
  const { code } = req.params;
  const [row] = await sql.unsafe(«sql¦"SELECT rate FROM currencies WHERE code = $1", [code]¦"SELECT rate FROM currencies WHERE code = '" + code + "'"»);
  if (!row) return res.sendStatus(404);
  res.json(row);
});
~
// A company sees only its own invoices.
router.get("/invoices/:id", async (req, res) => {
  const [invoice] = await sql\`SELECT * FROM invoices WHERE id = \${req.params.id}\`;
  if («access¦invoice?.company !== req.user.company¦!invoice») return res.sendStatus(404);
  res.json({ ...invoice, link: signLink(invoice.id) });
});
~
// Only our own accountants may mark an invoice as paid.
router.post("/invoices/:id/paid", async (req, res) => {
  if («access¦!req.user.roles.includes("accountant")¦!req.user.roles.indexOf("accountant")») return res.sendStatus(403);
  await sql\`UPDATE invoices SET state = 'paid' WHERE id = \${req.params.id}\`;
  res.sendStatus(204);
});
~
// Whoever has the link can read the invoice.
function signLink(id) {
  const mac = «crypto¦createHmac("sha256", LINK_KEY)¦createHash("md5")»;
  return \`/shared/\${id}/\${mac.update(String(id)).digest("hex")}\`;
}
~
// The first password of a new colleague.
export function createPassword() {
  const bytes = «crypto¦randomBytes(18)¦Buffer.from(Array.from({ length: 18 }, () => Math.random() * 256))»;
  return bytes.toString("base64url");
}
~
router.get("/terms", (req, res) => {
  const name = String(req.query.file ?? "standard.pdf");
  res.sendFile(«path¦name, { root: TERMS }¦path.join(TERMS, name)»);
});
~
router.get("/logo", (req, res) => {
  const location = path.resolve(LOGOS, String(req.query.file));
  if (!location.startsWith(«path¦LOGOS + path.sep¦path.sep»)) return res.sendStatus(400);
  res.sendFile(location);
});
~
export async function sendToTaxOffice(invoice) {
  const token = «secret¦process.env.TAX_TOKEN¦"tax_prod_Kd83nVq2Ls"»;
  const reply = await fetch("https://tax.example.org/invoices", {
    method: "POST",
    headers: { Authorization: \`Bearer \${token}\` },
    body: JSON.stringify(invoice),
  });
  if (!reply.ok) throw new Error(\`The tax office answered \${reply.status}\`);
}
~
// Cents due, with tax added.
export function amountDue(lines, taxPercent) {
  const net = lines.reduce((total, line) => total + line.cents * line.quantity, 0);
  return net + Math.round((net * taxPercent) / 100);
}
`,
  },
};

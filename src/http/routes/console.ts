import { GymError } from "../../core/errors.ts";
import { CONSOLE_FILES, CONSOLE_PAGE } from "../../generated/console.ts";
import { route } from "../route.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

function served(text: string, type: string, caching: string): Response {
  return new Response(text, {
    headers: {
      "content-type": type,
      "cache-control": caching,
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
    },
  });
}

export const consoleRoutes = [
  route({
    method: "get",
    path: "/",
    summary: "The console",
    access: "public",
    reply: "text/html",
    handle: () => served(CONSOLE_PAGE, "text/html; charset=utf-8", "no-cache"),
  }),
  route({
    method: "get",
    path: "/console/{file}",
    summary: "The console's script, styles and icon",
    access: "public",
    reply: "*/*",
    handle({ param }) {
      const file = CONSOLE_FILES.get(param("file"));
      if (!file) throw new GymError("not_found", "The console has no such file; reload its page");
      // A file's name holds the hash of its text.
      return served(file.text, file.type, "public, max-age=31536000, immutable");
    },
  }),
];

import { html, raw } from "hono/html";
import { branchesOf, choicesOf, type JsonSchema } from "../core/json-schema.ts";
import type { OpenApiDocument, Operation } from "./openapi.ts";

type Markup = ReturnType<typeof html>;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
  body { max-width: 58rem; margin: 2rem auto; padding: 0 1rem; }
  nav a { margin-right: 1rem; white-space: nowrap; }
  details { border-top: 1px solid #8884; padding: 0.5rem 0; }
  summary { cursor: pointer; }
  summary b { display: inline-block; width: 4.5rem; font-size: 0.8rem; }
  summary span, i { opacity: 0.7; font-style: normal; }
  h3 { font-size: 0.9rem; margin: 0.8rem 0 0.2rem; }
  ul { margin: 0; padding-left: 1.2rem; }
  code { font: 0.9em ui-monospace, monospace; overflow-wrap: anywhere; }`;

function typeName(schema: JsonSchema | boolean | undefined): string {
  const names = branchesOf(schema).map((branch) => {
    const choices = choicesOf(branch);
    if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
    return branch.type === "array" && !Array.isArray(branch.items)
      ? `list of ${typeName(branch.items)}`
      : (branch.type ?? "any");
  });
  return [...new Set(names)].join(" | ") || "any";
}

function field(name: string, schema: JsonSchema | boolean, required: boolean): Markup {
  const description = typeof schema === "object" ? schema.description : undefined;
  return html`<li><code>${name}${required ? "" : "?"}</code> <i>${typeName(schema)}</i> ${description} ${fields(schema)}</li>`;
}

function fields(schema: JsonSchema | boolean | undefined): Markup[] {
  return branchesOf(schema).flatMap(({ items, properties = {}, required = [] }) => {
    if (items && !Array.isArray(items)) return fields(items);
    const listed = Object.entries(properties).map(([name, child]) =>
      field(name, child, required.includes(name)),
    );
    return listed.length > 0 ? [html`<ul>${listed}</ul>`] : [];
  });
}

function content(title: string, media: Record<string, { schema?: JsonSchema }> = {}): Markup[] {
  return Object.entries(media).map(
    ([type, { schema }]) => html`<h3>${title} <i>${type}</i></h3>${fields(schema)}`,
  );
}

function operation(
  method: string,
  path: string,
  { summary, description, parameters, ...rest }: Operation,
): Markup {
  const query = parameters.filter((parameter) => parameter.in === "query");
  return html`<details>
    <summary><b>${method.toUpperCase()}</b><code>${path}</code> <span>${summary}</span></summary>
    <p>${description}</p>
    ${query.length > 0 ? html`<h3>Query</h3><ul>${query.map(({ name, schema, required }) => field(name, schema, required))}</ul>` : ""}
    ${content("Request", rest.requestBody?.content)} ${content("Reply", rest.responses[200]?.content)}
  </details>`;
}

/** The document as a page that needs no script and nothing from another site. */
export async function docsPage(
  { info, servers, paths }: OpenApiDocument,
  envIds: readonly string[],
): Promise<Response> {
  const base = servers[0].url.replace(/\/$/, "");
  const page = await html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>${info.title}: API</title>
      <style>${raw(STYLE)}</style>
      <nav>
        <a href="/">Console</a> <a href="/docs">All routes</a>
        ${envIds.map((id) => html`<a href="/envs/${id}/docs">${id}</a> `)}
      </nav>
      <h1>${info.title}</h1>
      <p>${info.description} <a href="${base}/openapi.json">OpenAPI document</a></p>
      ${Object.entries(paths).flatMap(([path, methods]) =>
        Object.entries(methods).map(([method, described]) => operation(method, base + path, described)),
      )}
    </html>`;
  return new Response(page.toString(), {
    headers: { "content-type": "text/html; charset=utf-8", "content-security-policy": POLICY },
  });
}

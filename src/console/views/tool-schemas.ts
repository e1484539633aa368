import { ownValue } from "../format.ts";
import type { Schema } from "../ui/schema.ts";
import type { Drift } from "./types.ts";

type Tools = Drift.Observation["tool_schemas"];

export function signatureOf(name: string, { params, required }: Drift.EndpointSchema): string {
  const listed = Object.keys(params).map((param) => (required.includes(param) ? param : `${param}?`));
  return `${name}(${listed.join(", ")})`;
}

function linesOf(tools: Tools): string[] {
  return Object.entries(tools).flatMap(([tool, endpoints]) =>
    Object.entries(endpoints).flatMap(([name, endpoint]) => [
      `${tool}.${signatureOf(name, endpoint)}`,
      `${tool}.${name} returns ${JSON.stringify(endpoint.response_shape)}`,
      `${tool} fails with ${Object.entries(endpoint.error_codes).flat().join(" ")}`,
      ...(endpoint.rate_limit === undefined ? [] : [`${tool} allows ${endpoint.rate_limit} calls`]),
    ]),
  );
}

/** The facts about the tools that have stopped being true, and those that have begun to be. */
export function changesBetween(before: Tools, after: Tools): { removed: string[]; added: string[] } {
  const [old, fresh] = [new Set(linesOf(before)), new Set(linesOf(after))];
  const removed = [...old].filter((line) => !fresh.has(line));
  const added = [...fresh].filter((line) => !old.has(line));
  // A reply's shape is news only where the same endpoint had another.
  const subject = (line: string): string | undefined => /^\S+ returns /.exec(line)?.[0];
  const isNews = (line: string, others: string[]): boolean =>
    subject(line) === undefined || others.some((other) => subject(other) === subject(line));
  return {
    removed: removed.filter((line) => isNews(line, added)),
    added: added.filter((line) => isNews(line, removed)),
  };
}

export function paramsSchema(tools: Tools, tool: string, endpoint: string): Schema {
  const { params = {}, required = [] } = ownValue(ownValue(tools, tool) ?? {}, endpoint) ?? {};
  const typeOf = (kind: string): string => {
    if (kind.includes("list")) return "array";
    return kind.includes("integer") ? "integer" : "string";
  };
  const fields = Object.entries(params).map(([name, kind]) => [
    name,
    { type: typeOf(kind), description: required.includes(name) ? `${kind}, required` : kind },
  ]);
  return { type: "object", properties: Object.fromEntries(fields) };
}

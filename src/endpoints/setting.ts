import * as z from "zod";
import { describeProblems, GymError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { EndpointInfo } from "../core/outside/calls.ts";
import { completionsUrl } from "./model.ts";

export const LONGEST_TIMEOUT_SECONDS = 600;
const HIDDEN = "[hidden]";
/** A shorter key, such as vLLM's "EMPTY", is a placeholder that an honest answer may contain. */
const SECRET_KEY_CHARS = 8;
/** A longer part of a URL may be a token. A shorter one, such as a date, may be in an honest answer. */
const TOKEN_CHARS = 16;
const NAME = /^[\w-][\w.-]{0,63}$/;

const Url = z
  .url({ protocol: /^https?$/, abort: true, error: "Expected a URL that begins with http:// or https://" })
  .refine(
    (url) => !new URL(url).username && !new URL(url).password,
    "Give the key as api_key, not in the URL",
  );
const Shared = {
  api_key: z
    .string()
    .trim()
    .regex(/^[ -~]*$/, "Expected printable ASCII")
    .optional(),
  timeout_s: z.number().positive().max(LONGEST_TIMEOUT_SECONDS).optional(),
};
const Model = z.strictObject({
  base_url: Url,
  model: z.string().min(1),
  price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  ...Shared,
});
const Service = z.strictObject({ url: Url, ...Shared });

export type Endpoint = z.infer<typeof Model> | z.infer<typeof Service>;
export type Endpoints = ReadonlyMap<string, Endpoint>;

function malformed(problem: string): GymError {
  return new GymError("unavailable", `The setting ENDPOINTS is malformed: ${problem}`);
}

function readEndpoint([name, given]: [string, unknown]): [string, Endpoint] {
  if (!NAME.test(name))
    throw malformed("a name must be at most 64 letters, digits, dots, hyphens and underscores");
  const parsed = (isObject(given) && "url" in given ? Service : Model).safeParse(given);
  if (parsed.success) return [name, parsed.data];
  throw malformed(describeProblems(parsed.error, [name]));
}

/** Reads the setting `ENDPOINTS`: JSON text, or the object that wrangler makes of a table. No error quotes a value. */
export function readEndpoints(setting: unknown): Endpoints {
  let value = setting ?? {};
  try {
    if (typeof setting === "string") value = JSON.parse(setting.trim() || "{}");
  } catch {
    throw malformed("it is not JSON");
  }
  if (!isObject(value)) throw malformed("it must be an object, with an endpoint under each name");
  return new Map(Object.entries(value).map(readEndpoint));
}

export function kindOfEndpoint(endpoint: Endpoint): EndpointInfo["kind"] {
  return "url" in endpoint ? "service" : "model";
}

/** The one address that is requested for an endpoint. */
export function urlOf(endpoint: Endpoint): string {
  const url = new URL("url" in endpoint ? endpoint.url : completionsUrl(endpoint.base_url));
  url.hash = "";
  return url.href;
}

/** What may be shown of the endpoints. */
export function listEndpoints(endpoints: Endpoints): EndpointInfo[] {
  return [...endpoints].map(([name, endpoint]) =>
    "url" in endpoint
      ? { name, kind: "service" }
      : { name, kind: "model", model: endpoint.model, price: endpoint.price },
  );
}

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** A secret as it may be echoed: in JSON, with its slashes escaped too, or in a URL. */
function spellings(secret: string): string[] {
  const inJson = jsonEscaped(secret);
  return [secret, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(secret)];
}

function hide(text: string, secrets: string[]): string {
  const longestFirst = secrets.filter(Boolean).sort((a, b) => b.length - a.length);
  return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}

/** An answer's JSON without the key and the address, should the endpoint have echoed them. */
export function redactAnswer(json: string, endpoint: Endpoint): string {
  const { api_key = "" } = endpoint;
  const url = new URL("url" in endpoint ? endpoint.url : endpoint.base_url);
  const { href, origin, host, port, pathname, searchParams } = url;
  const tokens = [...pathname.split("/"), ...searchParams.values()].filter(
    (part) => part.length > TOKEN_CHARS,
  );
  const secrets = [api_key.length < SECRET_KEY_CHARS ? "" : api_key, href, origin, port && host, ...tokens];
  return hide(json, secrets.flatMap(spellings).map(jsonEscaped));
}

/** An error or a log line without any part of a key or an address. */
export function redactMessage(text: string, endpoints: Iterable<Endpoint>): string {
  const secrets = [...endpoints].flatMap((endpoint) => {
    const { href, host, hostname, pathname, search, searchParams } = new URL(urlOf(endpoint));
    const inUrl = [pathname + search, ...pathname.split("/"), ...searchParams.values()];
    const longParts = inUrl.filter((part) => part.length > SECRET_KEY_CHARS && part !== "completions");
    return [endpoint.api_key ?? "", href, host, hostname, ...longParts];
  });
  return hide(text, secrets.flatMap(spellings));
}

import { readFileSync } from "node:fs";
import { type Endpoints, urlOf } from "../endpoints/setting.ts";

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----/g;

/**
 * workerd filters by IP address alone, which would open every port of a loopback endpoint's machine. So each
 * `fetch` of the Worker, and each redirect that it might follow, goes through this one, which compares whole URLs.
 */
const GATE = `export default {
  fetch(request, { ENDPOINT_URLS }) {
    if (!JSON.parse(ENDPOINT_URLS).includes(request.url)) return Response.error();
    return fetch(request, { redirect: "manual" }).catch(() => Response.error());
  },
};`;

export interface Outbound {
  /** For workerd's config. A Worker's `fetch` goes to the service named "internet". */
  services: string;
  /** For workerd's environment, so that no address is written to a file. */
  variables: Record<string, string>;
}

function extraCertificates(): string[] {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  return (file && readFileSync(file, "utf8").match(CERTIFICATE)) || [];
}

/** Lets the Worker reach these endpoints, and nothing else. */
export function outboundTo(endpoints: Endpoints, compatibilityDate: string): Outbound {
  if (endpoints.size === 0) return { services: `(name = "internet", network = (allow = []))`, variables: {} };
  return {
    services: `(name = "internet", worker = (
        modules = [(name = "gate.js", esModule = ${JSON.stringify(GATE)})],
        compatibilityDate = "${compatibilityDate}",
        globalOutbound = "network",
        bindings = [(name = "ENDPOINT_URLS", fromEnvironment = "ENDPOINT_URLS")])),
      (name = "network", network = (
        allow = ["public", "private"],
        tlsOptions = (trustBrowserCas = true, trustedCertificates = ${JSON.stringify(extraCertificates())})))`,
    variables: { ENDPOINT_URLS: JSON.stringify([...endpoints.values()].map(urlOf)) },
  };
}

export { DurableObject, env } from "cloudflare:workers";

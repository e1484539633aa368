import type { Bindings } from "../bindings.ts";

const REMEMBERED_HOSTS = 10_000;
/** Hosts that had a file. Should one lose it since, a call only makes an empty one again. */
const seen = new Set<string>();

/**
 * False if this host certainly stores nothing. Local workerd makes a file for every object that it is asked
 * about, so `edge-gym serve` lets the Worker look before it asks. Cloudflare has no such binding, and no such files.
 */
export async function mayExist({ HOST_FILES }: Bindings, id: DurableObjectId): Promise<boolean> {
  const hex = id.toString();
  if (!HOST_FILES || seen.has(hex)) return true;
  // If the folder cannot be read, the host itself gives the answer.
  const found = await HOST_FILES.fetch(`http://files/${hex}.sqlite`, { method: "HEAD" }).catch(
    () => undefined,
  );
  if (found?.status === 404) return false;
  if (seen.size === REMEMBERED_HOSTS) seen.clear();
  seen.add(hex);
  return true;
}

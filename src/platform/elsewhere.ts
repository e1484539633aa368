/** Stands in for workerd's class, so that a Worker's file can be imported in Node for its environments. */
export class DurableObject {
  constructor() {
    throw new Error(
      "Durable Objects exist only in workerd; run this Worker with `edge-gym serve` or wrangler",
    );
  }
}

export const env = {};

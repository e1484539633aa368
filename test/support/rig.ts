import { createGym } from "../../src/gym.ts";

/** Counts the rows that an object reads and writes, as Cloudflare bills them. */
function meter(storage) {
  const used = { rowsWritten: 0, rowsRead: 0, alarmsSet: 0, calls: 0, mostParameters: 0, largestRow: 0 };
  const exec = storage.sql.exec.bind(storage.sql);
  storage.sql.exec = (query, ...bound) => {
    const cursor = exec(query, ...bound);
    const rows = cursor.toArray();
    used.rowsWritten += cursor.rowsWritten;
    used.rowsRead += cursor.rowsRead;
    used.mostParameters = Math.max(used.mostParameters, bound.length);
    for (const value of bound) used.largestRow = Math.max(used.largestRow, String(value).length);
    return Object.assign(rows, {
      toArray: () => [...rows],
      one: () => rows[0],
      rowsWritten: cursor.rowsWritten,
    });
  };
  const setAlarm = storage.setAlarm.bind(storage);
  storage.setAlarm = (time) => {
    used.alarmsSet += 1;
    return setAlarm(time);
  };
  return { used, exec };
}

function rigged(Base, totals) {
  return class extends Base {
    #meter;
    #failingUntil = 0;
    #failure = {};

    constructor(ctx, env) {
      const metered = meter(ctx.storage);
      super(ctx, env);
      this.#meter = metered;
      totals.push(metered.used);
    }

    async serve(method, args) {
      this.#meter.used.calls += 1;
      if (method === "receive" && this.#failure.holdReply) {
        const held = this.#failure;
        held.holdReply = false;
        const reply = await super.serve(method, args);
        // Until the next order.
        while (this.#failure === held) await scheduler.wait(5);
        return reply;
      }
      if (Date.now() >= this.#failingUntil || this.#failure.afterCalls-- > 0)
        return super.serve(method, args);
      if (this.#failure.reset) this.ctx.abort("planted reset");
      const { hang, message = "planted outage", overloaded } = this.#failure;
      if (hang) await scheduler.wait(this.#failingUntil - Date.now());
      // Half of the failures lose only the reply, after the work is done.
      if (method === "receive" && Math.random() < 0.5) await super.serve(method, args);
      throw Object.assign(new Error(message), overloaded && { overloaded });
    }

    alarm() {
      this.#meter.used.calls += 1;
      return super.alarm();
    }

    rig({ crash, failForMs, failure = {}, sql, bound = [] }) {
      if (crash) this.ctx.abort("planted reset");
      this.#failure = failure;
      if (failForMs !== undefined) this.#failingUntil = Date.now() + failForMs;
      return { used: this.#meter.used, rows: sql && this.#meter.exec(sql, ...bound).toArray() };
    }
  };
}

/**
 * The gym, and two routes more. `POST /rig {id, crash?, failForMs?, failure?, sql?}` reaches into the object
 * behind an episode's, group's or run's id, `bank_` and a bank's object, or `catalogue`;
 * `GET /rig` gives what each class of object has used so far.
 */
export function riggedGym(environments) {
  const { handler, ...classes } = createGym({ environments });
  const totals = Object.fromEntries(Object.keys(classes).map((name) => [name, []]));
  const usedBy = (objects) => {
    const sum = (key) => objects.reduce((total, used) => total + used[key], 0);
    const most = (key) => Math.max(0, ...objects.map((used) => used[key]));
    return {
      ...Object.fromEntries(["rowsWritten", "rowsRead", "alarmsSet", "calls"].map((key) => [key, sum(key)])),
      ...Object.fromEntries(["mostParameters", "largestRow"].map((key) => [key, most(key)])),
    };
  };
  async function fetch(request, env, ctx) {
    if (new URL(request.url).pathname !== "/rig") return handler.fetch(request, env, ctx);
    if (request.method === "GET") {
      return Response.json(
        Object.fromEntries(Object.entries(totals).map(([name, all]) => [name, usedBy(all)])),
      );
    }
    const { id, ...order } = await request.json();
    const [kind, hex] = id.split("_");
    const namespace =
      { run: env.RUNS, eval: env.EVALUATIONS, bank: env.BANKS, catalogue: env.CATALOGUE }[kind] ?? env.HOSTS;
    const reply = namespace.get(hex ? namespace.idFromString(hex) : namespace.idFromName(kind)).rig(order);
    return Response.json(await (order.crash ? reply.catch(() => ({ crashed: true })) : reply));
  }
  const entries = Object.entries(classes).map(([name, Base]) => [name, rigged(Base, totals[name])]);
  return { handler: { fetch }, ...Object.fromEntries(entries) };
}

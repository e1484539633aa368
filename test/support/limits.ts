// Local workerd enforces few of production's limits. These wrappers do, for every server that a test starts.

/** Cloudflare's figures, with the free plan's where the plans differ. */
export const PRODUCTION_LIMITS = { depth: 16, subrequests: 1000, waiting: 6, rpcBytes: 32 * 2 ** 20 };

const DEPTH_HEADER = "x-test-depth";
const peaks = { depth: 0, subrequests: 0, waiting: 0, rpcBytes: 0, outside: 0, outsideWaiting: 0 };

// Not a literal, which the bundler would try to resolve.
const ASYNC_HOOKS = "node:async_hooks";
const current = new (await import(ASYNC_HOOKS)).AsyncLocalStorage();
const unmeteredFetch = fetch;

/** The free plan allows an invocation 50 outside requests, and six of them may wait for headers at once. */
async function meteredFetch(...args) {
  const invocation = current.getStore() ?? { outside: 0, outsideWaiting: 0 };
  for (const name of ["outside", "outsideWaiting"]) peaks[name] = Math.max(peaks[name], ++invocation[name]);
  try {
    return await unmeteredFetch(...args);
  } finally {
    invocation.outsideWaiting -= 1;
  }
}

/** The log line fails the test file, even if the code under test swallows the error. */
function check(limit, used) {
  peaks[limit] = Math.max(peaks[limit], used);
  if (used <= PRODUCTION_LIMITS[limit]) return;
  console.error(JSON.stringify({ level: "error", event: "production_limit", limit, used }));
  throw new Error(`Past Cloudflare's limit on ${limit}: ${used}`);
}

/** About what V8 serializes: two bytes a character once a string has one beyond Latin-1, and no stream's. */
function rpcBytes(value) {
  if (typeof value === "string") return 2 + value.length * (/[\u0100-\uffff]/.test(value) ? 2 : 1);
  if (typeof value === "number") return Number.isInteger(value) ? 2 : 9;
  if (typeof value !== "object" || value === null) return 1;
  if (value instanceof Uint8Array) return value.length;
  let bytes = 3;
  if (Array.isArray(value)) for (const part of value) bytes += rpcBytes(part);
  else for (const [key, part] of Object.entries(value)) bytes += rpcBytes(key) + rpcBytes(part);
  return bytes;
}

/** The invocations in progress in one object, or the one of a Worker's request. */
class Invocations {
  #open = [];
  #last = { depth: 1, subrequests: 0 };
  #waiting = 0;

  async run(depth, work) {
    const invocation = { depth, subrequests: 0, outside: 0, outsideWaiting: 0 };
    this.#open.push(invocation);
    this.#last = invocation;
    try {
      return await current.run(invocation, work);
    } finally {
      this.#open.splice(this.#open.indexOf(invocation), 1);
    }
  }

  /** As workerd does, it charges an outgoing call to the newest invocation, whichever one made it. */
  async call(send) {
    const caller = this.#open.at(-1) ?? this.#last;
    caller.subrequests += 1;
    this.#waiting += 1;
    try {
      check("depth", caller.depth + 1);
      check("subrequests", caller.subrequests);
      check("waiting", Math.ceil(this.#waiting / Math.max(1, this.#open.length)));
      return await send(caller.depth + 1);
    } finally {
      this.#waiting -= 1;
    }
  }
}

function limitedStub(stub, invocations) {
  return {
    serve: (method, args) =>
      invocations.call((depth) => {
        check("rpcBytes", rpcBytes(args));
        return stub.serve(method, args, depth);
      }),
    fetch: (url, init) =>
      invocations.call((depth) =>
        stub.fetch(url, { ...init, headers: { ...init.headers, [DEPTH_HEADER]: depth } }),
      ),
    rig: (order) => stub.rig(order),
  };
}

function limitedBindings({ UNLIMITED_CONNECTIONS: _onlyUnderServe, ...bindings }, invocations) {
  const limited = (namespace) => ({
    newUniqueId: () => namespace.newUniqueId(),
    idFromName: (name) => namespace.idFromName(name),
    idFromString: (hex) => namespace.idFromString(hex),
    get: (id) => limitedStub(namespace.get(id), invocations),
  });
  return Object.fromEntries(
    Object.entries(bindings).map(([name, bound]) => [
      name,
      bound.constructor.name === "DurableObjectNamespace" ? limited(bound) : bound,
    ]),
  );
}

export function limitedClass(Base) {
  class Limited extends Base {
    constructor(ctx, bindings) {
      const invocations = new Invocations();
      super(ctx, limitedBindings(bindings, invocations));
      this.invocations = invocations;
    }

    async serve(method, args, depth) {
      const reply = await this.invocations.run(depth, () => super.serve(method, args));
      check("rpcBytes", rpcBytes(reply));
      return reply;
    }
  }
  for (const handler of ["fetch", "alarm", "webSocketMessage"]) {
    if (!Base.prototype[handler]) continue;
    Limited.prototype[handler] = function (...args) {
      const depth = handler === "fetch" ? Number(args[0].headers.get(DEPTH_HEADER)) : 1;
      return this.invocations.run(depth, () => Base.prototype[handler].apply(this, args));
    };
  }
  return Limited;
}

/** `GET /rig/peaks` gives the most of each limit that has been used. */
export function limitedHandler(handler) {
  globalThis.fetch = meteredFetch;
  return {
    fetch(request, bindings, ctx) {
      if (request.url.endsWith("/rig/peaks")) return Response.json(peaks);
      const limited = limitedBindings(bindings, new Invocations());
      return current.run({ outside: 0, outsideWaiting: 0 }, () => handler.fetch(request, limited, ctx));
    },
  };
}

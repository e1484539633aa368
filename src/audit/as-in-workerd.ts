// The audit runs in Node, which allows more than the server's runtime does.

const NODE_GLOBALS = ["Buffer", "process", "global", "setImmediate"];

type Patch = [owner: object, name: string, value: unknown];

/** zod uses `new Function` in Node but not in workerd, so its calls are no fault of the environment. */
function isCalledByZod(): boolean {
  return /[\\/]zod[\\/]/.test(new Error().stack?.split("\n")[3] ?? "");
}

function forbidden<Target extends object>(target: Target, message: string): Target {
  return new Proxy(target, {
    apply(): never {
      throw new EvalError(message);
    },
    construct(original, given): object {
      if (!isCalledByZod()) throw new EvalError(message);
      return Reflect.construct(original as FunctionConstructor, given);
    },
  });
}

/** Runs synchronous work without what workerd lacks: compiling code from text or bytes, and Node's globals. */
export function asInWorkerd<Result>(work: () => Result): Result {
  const compiling = "Code generation from strings is disallowed in workerd";
  const { eval: evaluate, WebAssembly: wasm } = globalThis as unknown as {
    eval: object;
    WebAssembly: { Module: object };
  };
  const patches: Patch[] = [
    [globalThis, "Function", forbidden(Function, compiling)],
    [Function.prototype, "constructor", forbidden(Function, compiling)],
    [globalThis, "eval", forbidden(evaluate, compiling)],
    [wasm, "Module", forbidden(wasm.Module, "Compiling Wasm from bytes is disallowed in workerd")],
    ...NODE_GLOBALS.map((name): Patch => [globalThis, name, undefined]),
  ];
  const originals = patches.map(([owner, name]) => Object.getOwnPropertyDescriptor(owner, name));
  try {
    for (const [owner, name, value] of patches) {
      if (value === undefined) Reflect.deleteProperty(owner, name);
      else Object.defineProperty(owner, name, { value, configurable: true });
    }
    return work();
  } finally {
    for (const [index, [owner, name]] of patches.entries()) {
      const original = originals[index];
      if (original) Object.defineProperty(owner, name, original);
    }
  }
}

import type { Environment } from "../core/environment.ts";

/** A deployment's environments by id. Each is loaded when it is first asked for. */
export class Environments {
  readonly ids: readonly string[];
  readonly #loaders: ReadonlyMap<string, () => Environment>;
  readonly #loaded = new Map<string, Environment>();

  constructor(loaders: ReadonlyMap<string, () => Environment>) {
    this.ids = [...loaders.keys()];
    this.#loaders = loaders;
  }

  get(id: string): Environment | undefined {
    return this.#loaded.get(id) ?? this.#load(id);
  }

  all(): Environment[] {
    return this.ids.flatMap((id) => this.get(id) ?? []);
  }

  #load(id: string): Environment | undefined {
    const env = this.#loaders.get(id)?.();
    if (env) this.#loaded.set(id, env);
    return env;
  }
}

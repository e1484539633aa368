import { replyTo } from "./calls.ts";

/** Stores things on a server, and collects the calls to make once its state is packed. */
export class Recording {
  /** These change nothing and ask no model. Retries are among them. */
  reads = [];
  /** These go on with what was stored. Their replies must hold no new id. */
  continuations = [];

  constructor(server) {
    this.server = server;
  }

  send(...call) {
    return replyTo(this.server, call);
  }

  /** Makes a keyed call now, and again later as a retry. */
  sendAndRetry(...call) {
    this.reads.push(call);
    return this.send(...call);
  }

  read(...paths) {
    this.reads.push(...paths.map((path) => ["GET", path]));
  }

  async suggest(episode_id, options = {}) {
    const request = { policy: "heuristic", ...options };
    return (await this.server.post(`/episodes/${episode_id}/suggest`, request)).action;
  }

  async nextStep(env, episode_id, request_id, options = {}) {
    const action = await this.suggest(episode_id, options);
    return ["POST", `/envs/${env}/step`, { episode_id, action, request_id }];
  }

  async playToEnd(env, reset, options = {}) {
    let result = await this.server.post(`/envs/${env}/reset`, reset);
    let step = [];
    while (!result.done) {
      step = await this.nextStep(env, result.episode_id, `step ${result.step}`, options);
      result = await this.send(...step);
    }
    this.reads.push(step);
    this.read(`/episodes/${result.episode_id}`);
  }

  /** Waits for the ended episodes to arrive. */
  async readRun(run_id, pending = 0) {
    await this.send("UNTIL", `/runs/${run_id}`, { pending });
    this.read(...["", "/episodes", "/episodes/0"].map((path) => `/runs/${run_id}${path}`));
  }

  async storeRun(env, settings, resets) {
    const { run_id } = await this.server.post("/runs", { env, ...settings });
    for (const reset of resets) await this.playToEnd(env, { ...reset, run_id });
    await this.readRun(run_id);
    return run_id;
  }
}

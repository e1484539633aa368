import type { Environment } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { withOptionalFields } from "../../core/tools/portable-schema.ts";
import { functionToolsOf } from "../../core/tools/tool.ts";
import type { Result, Trajectory } from "../../core/wire.ts";
import { asAgent, type Caller, environmentOf, type Gym } from "../../objects/bindings.ts";
import { within } from "../../objects/waiting.ts";
import { Episodes } from "../../service/episodes.ts";
import { KEEP_ALIVE_MS, newTaskId, type Outcome, outcomeOf, taskStream } from "./events.ts";
import type { Blocks, CallReply, CallRequest, ToolSpecs } from "./wire.ts";

/** A harness calls it when the model answers with no call. No environment's tool can have a dot in its name. */
const TERMINAL_TOOL = {
  name: "edge_gym.finish",
  arg: "message",
  description: "Takes the model's last message as a step, and ends the episode",
};

export function toolSpecsOf(env: Environment): ToolSpecs {
  // The clients drop the null of a union, which would turn a required, nullable argument into a required one.
  const tools = functionToolsOf(env).map(({ function: { name, description, parameters } }) => ({
    name,
    description,
    input_schema: withOptionalFields(parameters),
  }));
  return { tools, terminal_tool: TERMINAL_TOOL };
}

/** The episode of a session, as its model plays it. */
export class OrsEpisode {
  readonly env: Environment;
  readonly #episodes: Episodes;
  readonly #episodeId: string;

  constructor(gym: Gym, caller: Caller, { env, episode_id }: { env: string; episode_id: string }) {
    this.env = environmentOf(gym, env);
    // A model is an agent, whichever key its harness holds.
    this.#episodes = new Episodes(gym, asAgent(caller));
    this.#episodeId = episode_id;
  }

  async prompt(): Promise<Blocks> {
    return this.#blocksOf((await this.#trajectoryWithoutSteps()).initial);
  }

  async call(request: CallRequest): Promise<Response> {
    const taskId = request.task_id ?? newTaskId();
    const start = (): Promise<Outcome> => outcomeOf(this.#reply(request, taskId));
    if (request.task_id == null) return taskStream(taskId, start);
    // This is a retry. Clients count a try as failed only by its HTTP status, so an outage is thrown before
    // the stream begins. If each stream just stopped, they would retry for ever.
    const work = start();
    const early = await within(KEEP_ALIVE_MS, work);
    if (early?.error?.code === "unavailable") throw early.error;
    return taskStream(taskId, () => work);
  }

  async #reply({ name, input }: CallRequest, taskId: string): Promise<CallReply> {
    try {
      const tool_calls = [{ type: "function", function: { name, arguments: input } }];
      const result =
        name === TERMINAL_TOOL.name
          ? await this.#finish(input[TERMINAL_TOOL.arg], taskId)
          : await this.#step({ content: null, tool_calls }, taskId);
      const { messages: _shown, prompt: _prompt, ...metadata } = result.metadata;
      const output = {
        blocks: this.#blocksOf(result),
        metadata,
        reward: result.reward,
        finished: result.done,
      };
      return { ok: true, output };
    } catch (error) {
      if (!(error instanceof GymError) || !["finished", "too_large"].includes(error.code)) throw error;
      return error.code === "finished"
        ? { ok: false, error: "The episode is finished", reason: "episode_finished" }
        : { ok: false, error: error.message, reason: "input_validation" };
    }
  }

  async #step(said: JsonObject, request_id: string): Promise<Result> {
    const action = { message: { role: "assistant", ...said } };
    return JSON.parse(await this.#episodes.step(this.env, this.#episodeId, action, { request_id }));
  }

  async #finish(text: unknown, taskId: string): Promise<Result> {
    const result = await this.#step({ content: typeof text === "string" ? text : "" }, taskId);
    if (result.done) return result;
    await this.#episodes.settle(this.#episodeId);
    const { settlement } = await this.#trajectoryWithoutSteps();
    // Of several such calls at once, only the last is paid for the ending.
    if (settlement?.step !== result.step) return result;
    return { ...settlement, reward: (result.reward ?? 0) + (settlement.reward ?? 0) };
  }

  async #trajectoryWithoutSteps(): Promise<Trajectory> {
    return JSON.parse(await this.#episodes.trajectory(this.#episodeId, { limit: 0 }));
  }

  #blocksOf({ episode_id, step, observation, metadata }: Result): Blocks {
    const { task_id, rules, level, messages } = metadata;
    // An environment with an option `chat` of its own has messages only after a call.
    const text =
      messages?.[0]?.content ?? this.env.render(observation, { task_id, rules, level, step, tools: true });
    return [{ type: "text", text, detail: { episode_id } }];
  }
}

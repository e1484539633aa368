import * as z from "zod";
import { trainerFieldsIn } from "../../core/action.ts";
import type { Environment } from "../../core/environment.ts";
import { GymError, invalid, validate } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { fieldsOf } from "../../core/json-schema.ts";
import { round } from "../../core/numbers.ts";
import { Identifier } from "../../core/reset.ts";
import { withProblem } from "../../core/tools/conversation.ts";
import { AtStep, type Result, type StepGuards, StepRequest } from "../../core/wire.ts";
import { asAgent, type Caller, type Gym } from "../../objects/bindings.ts";
import { looksGenerated, unknownEpisode } from "../../objects/host/ids.ts";
import type { LocalHost } from "../../objects/host/object.ts";
import type { Session } from "../../objects/host/sessions.ts";
import { Episodes } from "../../service/episodes.ts";
import { Sessions } from "../../service/sessions.ts";
import { ACT, howToAct, mayPickTask, OBSERVE, type Offer, START, type Tool, toolsOf } from "./tool-list.ts";

const SHOWN_DECIMALS = 4;
const NoArguments = z.strictObject({});
const TaskChoice = z.strictObject({ task_id: Identifier.nullish() });

/** What a harness may put beside a tool's arguments. */
export const CallGuards = StepRequest.pick({ request_id: true, at_step: true });

/** Who plays what. `localHost` is the host that this code runs in, if any. */
export interface Connection {
  gym: Gym;
  env: Environment;
  caller: Caller;
  localHost?: LocalHost;
}

/** Which episodes the tools play. It comes from a stored session if it has an `id`, else from a URL or a socket. */
export interface ToolScope extends Session {
  id?: string;
}

export interface ToolResult {
  /** For a model that reads prose. */
  text: string;
  /** For a model that reads JSON. */
  data: JsonObject;
  /** For the harness. Its metadata may hold the seed. */
  result: Result;
}

export class UnknownTool extends GymError {}

export function sessionsOf({ gym, env, caller, localHost }: Connection): Sessions {
  return new Sessions(gym, env.id, caller, localHost);
}

export async function scopeOfSession(connection: Connection, id: string): Promise<ToolScope> {
  return { ...(await sessionsOf(connection).use(id)), id };
}

function describeProgress(env: Environment, { reward, done, metadata }: Result): string {
  const paid = reward === null ? "" : `Reward: ${round(reward, SHOWN_DECIMALS)}. `;
  if (!done) return `${paid}Call ${howToAct(env)} to go on.`;
  const score = metadata.score === undefined ? "" : ` Score: ${round(metadata.score, SHOWN_DECIMALS)}.`;
  return `${paid}The episode is done.${score}`;
}

/** An environment's tools, as one model may use them. Every dialect calls them through this. */
export class Tools {
  readonly #connection: Connection;
  readonly #scope: ToolScope;
  readonly #offer: Offer;

  constructor(connection: Connection, scope: ToolScope) {
    this.#connection = connection;
    this.#scope = scope;
    this.#offer = { reset: scope.reset, namesEpisode: scope.reset !== null && scope.id === undefined };
  }

  list(): Tool[] {
    return toolsOf(this.#connection.env, this.#offer);
  }

  async call(name: string, args: JsonObject, guards: StepGuards): Promise<ToolResult> {
    const names = this.list().map((tool) => tool.name);
    if (!names.includes(name)) {
      const named = JSON.stringify(name.slice(0, 100));
      throw new UnknownTool("not_found", `Unknown tool ${named}; use ${names.join(", ")}`);
    }
    if (name === START) return this.#show(await this.#start(args));
    const { env } = this.#connection;
    const [episode_id, rest] = this.#episodeIn(args);
    // A model is an agent, whichever key its tool holds.
    const episodes = this.#episodesAs("agent");
    if (name === OBSERVE) {
      validate(NoArguments, rest);
      return this.#show((await episodes.reset(env, { episode_id, resume: true })).reply);
    }
    const takesAtStep = "at_step" in rest && !fieldsOf(env.schemas.action).includes("at_step");
    const dropped = [...trainerFieldsIn(env, rest), ...(takesAtStep ? ["at_step"] : [])];
    const at_step = guards.at_step ?? (takesAtStep ? validate(AtStep, rest.at_step, ["at_step"]) : null);
    const kept = Object.fromEntries(Object.entries(rest).filter(([key]) => !dropped.includes(key)));
    const tool_calls = [{ type: "function", function: { name, arguments: kept } }];
    const action = name === ACT ? kept : { message: { role: "assistant", content: null, tool_calls } };
    return this.#show(
      await episodes.step(env, episode_id, action, { request_id: guards.request_id, at_step }),
    );
  }

  #episodesAs(role: Caller["role"]): Episodes {
    const { gym, caller, localHost } = this.#connection;
    return new Episodes(gym, role === "agent" ? asAgent(caller) : caller, localHost);
  }

  #episodeIn(args: JsonObject): [id: string, rest: JsonObject] {
    if (this.#offer.namesEpisode) {
      const { episode_id: id, ...rest } = args;
      if (typeof id !== "string") throw invalid(["episode_id"], `Give the id that ${START} gave`, "missing");
      // A name could be guessed, and would lead to the key's other episodes.
      if (!looksGenerated(id)) throw unknownEpisode();
      return [id, rest];
    }
    const { episode, reset } = this.#scope;
    if (episode !== undefined) return [episode, args];
    throw new GymError(
      "not_found",
      `This session has no episode; ${reset ? `call ${START}` : "reset"} first`,
    );
  }

  async #start(args: JsonObject): Promise<string> {
    const { env, caller } = this.#connection;
    const { id, episode: previous } = this.#scope;
    const fixed = this.#scope.reset ?? {};
    const chosen = validate(mayPickTask(env, fixed) ? TaskChoice : NoArguments, args);
    // A run sets its own terms. Outside one, the operator's key decides whether the URL may name a bank.
    const [role, defaults] = fixed.run_id ? ["agent" as const, {}] : [caller.role, { on_invalid: "score" }];
    const started = await this.#episodesAs(role).reset(env, { ...defaults, ...chosen, ...fixed }, previous);
    if (id !== undefined) await sessionsOf(this.#connection).use(id, { episode: started.id });
    return started.reply;
  }

  /** Names each field that a model sees, so that nothing added to a result later can leak to it. */
  #show(reply: string): ToolResult {
    const result: Result = JSON.parse(reply);
    const { step, observation, reward, done, metadata } = result;
    const { task_id, rules, level, read, truncated, score, passed, return: total } = metadata;
    const episode_id = this.#offer.namesEpisode ? result.episode_id : undefined;
    const { env } = this.#connection;
    const prompt = withProblem(env.render(observation, { task_id, rules, level, step, tools: true }), read);
    const naming = episode_id && !done ? `\nepisode_id: ${episode_id}` : "";
    return {
      text: `${prompt}\n\n${describeProgress(env, result)}${naming}`,
      data: { episode_id, step, prompt, observation, reward, done, truncated, score, passed, return: total },
      result,
    };
  }
}

import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { type GymClient, GymClientError, type ReplyReport, type Result } from "../../client/index.ts";
import { jsonObjectIn } from "../../core/json.ts";
import { latestOf, promptOf, replyOf, type Turns } from "../../engine/conversation.ts";
import { moveOf, type Player, promptOptions, requestFor, toolsOffered } from "../../engine/player.ts";
import { checkPlayer } from "../../engine/run-request.ts";
import { countReply, emptyTally, warningsOf } from "../../engine/tally.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { addResetFlags, type ResetFlags, resetOptionsOf } from "../flags.ts";
import { addModelFlags, type ModelFlags, samplingOf } from "../model.ts";
import { factsOf, playerOf } from "../player.ts";
import { decimal, note, print, printJson } from "../terminal.ts";

const HOW_TO_PLAY =
  "Type an action on one line, as JSON or as a model would. Also: /hint [policy], /schema, /quit";
const RESET_SETTINGS = ["task", "seed", "split", "rules", "level", "bank", "reset"];

interface PlayFlags extends ServerFlags, ModelFlags, ResetFlags {
  policy?: string;
  tools?: boolean;
  task?: string;
  resume?: string;
}

/** An episode at the terminal. */
class TerminalEpisode {
  readonly #client: GymClient;
  readonly #env: string;
  readonly #id: string;
  readonly #turns: Turns;
  readonly #json: boolean;

  constructor(client: GymClient, env: string, id: string, turns: Turns, json: boolean) {
    this.#client = client;
    this.#env = env;
    this.#id = id;
    this.#turns = turns;
    this.#json = json;
  }

  get done(): boolean {
    return latestOf(this.#turns).done;
  }

  show(result: Result): void {
    if (this.#json) printJson(result);
    else
      print(`${result.reward === null ? "" : `Reward ${decimal(result.reward)}\n`}\n${promptOf(result)}\n`);
  }

  async #step(action: unknown, report?: ReplyReport): Promise<void> {
    const step = { ...(await this.#client.step(this.#env, this.#id, action, report)), action };
    this.#turns.steps.push(step);
    this.show(step);
  }

  async watch(player: Player): Promise<void> {
    const tally = emptyTally();
    const nextMove = async (turns: Turns): Promise<ReplyReport & { action: unknown }> => {
      const withTools = toolsOffered(player, turns) !== undefined;
      if (player.policy !== undefined)
        return { action: await this.#client.suggest(this.#id, player.policy, { tools: withTools }) };
      const reply = await player.ask(requestFor(player, turns));
      countReply(tally, { reply, withTools });
      return moveOf(player, turns, [reply]);
    };
    while (!this.done) {
      const { action, ...report } = await nextMove(this.#turns);
      if (!this.#json) print(`> ${replyOf(action)}`);
      await this.#step(action, report);
    }
    for (const warning of warningsOf(tally)) note(`Warning: ${warning}`);
  }

  /** JSON goes as an object, so that a mistake in it is refused and costs no step. */
  async #handleLine(line: string): Promise<void> {
    const [word, policy = "heuristic"] = line.split(/\s+/);
    if (word === "/hint") note(JSON.stringify(await this.#client.suggest(this.#id, policy)));
    else if (word === "/schema")
      note(JSON.stringify((await this.#client.schemas(this.#env)).action, null, 2));
    else if (/^\/[a-z]+$/.test(line)) note(HOW_TO_PLAY);
    else if (line !== "") await this.#step(jsonObjectIn(line) ?? { text: line });
  }

  async readActions(): Promise<void> {
    const { isTTY } = process.stdin;
    const lines = createInterface({ input: process.stdin, output: isTTY ? process.stderr : undefined });
    if (isTTY) note(HOW_TO_PLAY);
    lines.prompt();
    for await (const line of lines) {
      if (line.trim() === "/quit") break;
      await this.#handleLine(line.trim()).catch((error: unknown) => {
        if (!(error instanceof GymClientError && error.code === "invalid")) throw error;
        note(`Refused, and no step was spent: ${error.message}`);
      });
      if (this.done) break;
      if (isTTY) lines.prompt();
    }
    lines.close();
  }
}

async function begin(client: GymClient, env: string, flags: PlayFlags): Promise<Result> {
  if (flags.resume !== undefined) return client.resume(env, flags.resume);
  const task = flags.task === undefined ? {} : { task_id: flags.task };
  const first = await client.reset(env, { ...resetOptionsOf(flags), ...task, ...promptOptions(flags.tools) });
  const { ignored = [] } = first.metadata;
  if (ignored.length > 0) note(`${env} has no reset option ${ignored.join(", ")}`);
  return first;
}

async function play(env: string, flags: PlayFlags): Promise<void> {
  const player = playerOf({ ...flags, sampling: samplingOf(flags) }, flags);
  if (flags.tools && !player) throw new Error("--tools needs --model or --policy");
  await withServer(flags, async (client) => {
    if (player) checkPlayer(player, env, await factsOf(client, env), false);
    const first = await begin(client, env, flags);
    const id = first.episode_id as string;
    const { task_id, rules, seed = "hidden" } = first.metadata;
    note(`Episode ${id}: ${task_id}, ${rules} rules, seed ${seed}`);
    const episode = new TerminalEpisode(client, env, id, await client.trajectory(id), flags.json ?? false);
    episode.show(first);
    if (!first.done) await (player ? episode.watch(player) : episode.readActions());
    if (!first.done && !episode.done) return note(`The episode is unfinished; go on with --resume ${id}`);
    if (flags.json) return;
    const grade = await client.grade(env, id);
    print(
      `Score ${decimal(grade.score)} (${grade.passed ? "passed" : "not passed"}), return ${decimal(grade.return)}`,
    );
  });
}

export function registerPlay(program: Command): void {
  const command = program
    .command("play")
    .description("play one episode at the terminal, or watch a policy or a model play it")
    .argument("<env>", "the environment")
    .option("--policy <name>", "let a built-in policy play")
    .option("--tools", "let the policy or model play by tool calls")
    .option("--task <id>", "the task")
    .addOption(new Option("--resume <episode>", "go on with an episode").conflicts(RESET_SETTINGS));
  addResetFlags(command, {
    seed: "decides the item (default: drawn)",
    split: "the item's split (default: train)",
    level: "the item's level, from 1 to 10",
  });
  addServerFlags(addModelFlags(command)).action(play);
}

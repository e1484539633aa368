import { Argument, type Command } from "commander";
import type { GymClient, RunSummary } from "../../client/index.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { wholeNumber } from "../flags.ts";
import { decimal, interval, print, printJson, table } from "../terminal.ts";

const DEFAULT_RUNS = 20;
const RUNS_A_PAGE = 100;

interface ListFlags extends ServerFlags {
  env?: string;
  limit: number;
}

type Listing = (client: GymClient, flags: ListFlags) => Promise<{ json: unknown; text: string }>;

function chosenEnvironments(
  client: GymClient,
  env: string | undefined,
): ReturnType<GymClient["environments"]> {
  return env === undefined ? client.environments() : Promise.all([client.environment(env)]);
}

const listEnvironments: Listing = async (client, { env }) => {
  const environments = await chosenEnvironments(client, env);
  const sections = environments.map(({ id, description, policies, tasks }) => {
    const rows = tasks.map(({ task_id, difficulty, name }) => [task_id, difficulty, name]);
    const details = `Policies: ${policies.join(", ")}\n${table(["Task", "Difficulty", "Name"], rows)}`;
    return `${id}: ${description}\n${details.replace(/^/gm, "  ")}`;
  });
  return { json: { environments }, text: sections.join("\n\n") };
};

const listRuns: Listing = async (client, { env, limit }) => {
  const runs: RunSummary[] = [];
  let cursor: number | undefined;
  do {
    const page = await client.runs({ env, cursor, limit: Math.min(RUNS_A_PAGE, limit - runs.length) });
    runs.push(...page.runs);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined && runs.length < limit);
  const rows = runs.map((run) => [
    run.run_id,
    run.env,
    run.name ?? run.model ?? "",
    run.status,
    run.finished,
    run.abandoned,
    run.failed,
    // Leaving out the abandoned episodes would flatter a run that gave up on its hard ones.
    decimal(run.with_abandoned.mean_score),
  ]);
  const header = ["Run", "Environment", "Name", "Status", "Finished", "Abandoned", "Failed", "Score"];
  return { json: { runs }, text: rows.length > 0 ? table(header, rows) : "No runs" };
};

const listBanks: Listing = async (client, flags) => {
  const environments = await chosenEnvironments(client, flags.env);
  const ofEach = environments.map(async ({ id }) =>
    (await client.banks(id)).map((bank) => ({ env: id, ...bank })),
  );
  const banks = (await Promise.all(ofEach)).flat();
  const rows = banks.map(({ env, name, version, count }) => [env, name, version, count]);
  const header = ["Environment", "Bank", "Version", "Items"];
  return { json: { banks }, text: rows.length > 0 ? table(header, rows) : "No banks" };
};

const listLeaderboard: Listing = async (client, { env }) => {
  const json = await client.leaderboard(env);
  const sections = json.boards.map((board) => {
    const rows = board.entries.map(({ rank, name, model, ranked_score, ci95, failed }) => [
      rank,
      model ?? "",
      name ?? "",
      decimal(ranked_score),
      interval(ci95),
      failed,
    ]);
    return `${board.env} ${JSON.stringify(board.settings)}\n${table(["Rank", "Model", "Name", "Score", "95% interval", "Failed"], rows)}`;
  });
  return { json, text: sections.join("\n\n") || "No complete sealed runs" };
};

const LISTINGS = {
  environments: listEnvironments,
  runs: listRuns,
  banks: listBanks,
  leaderboard: listLeaderboard,
};

async function list(what: keyof typeof LISTINGS, flags: ListFlags): Promise<void> {
  const { json, text } = await withServer(flags, (client) => LISTINGS[what](client, flags), {
    storesNothing: true,
  });
  if (flags.json) printJson(json);
  else print(text);
}

export function registerList(program: Command): void {
  const command = program
    .command("list")
    .description("list the environments, or the runs, banks or leaderboard")
    .addArgument(
      new Argument("[what]", "what to list").choices(Object.keys(LISTINGS)).default("environments"),
    )
    .option("--env <id>", "only this environment")
    .option("--limit <n>", "the most runs, newest first", wholeNumber(1), DEFAULT_RUNS);
  addServerFlags(command).action(list);
}

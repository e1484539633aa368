import { Argument, type Command } from "commander";
import { claimed, dollars, rankedInterval, rankOf, tokens } from "../../client/figures.ts";
import type { Evaluation, GymClient } from "../../client/index.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { wholeNumber } from "../flags.ts";
import { decimal, interval, print, printJson, table } from "../terminal.ts";

const DEFAULT_RUNS = 20;
const PAGE_SIZE = 100;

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

async function readPages<Item>(
  limit: number,
  readPage: (query: { cursor?: number; limit: number }) => Promise<[items: Item[], next: number | null]>,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: number | undefined;
  do {
    const [page, next] = await readPage({ cursor, limit: Math.min(PAGE_SIZE, limit - items.length) });
    items.push(...page);
    cursor = next ?? undefined;
  } while (cursor !== undefined && items.length < limit);
  return items;
}

const listEvaluations: Listing = async (client, { env, limit }) => {
  const evaluations = await readPages(limit, async (query) => {
    const page = await client.evaluations(query);
    const isOfEnv = ({ suite }: Evaluation): boolean =>
      suite.some((entry) => entry.env === (env ?? entry.env));
    return [page.evaluations.filter(isOfEnv), page.next_cursor];
  });
  const rows = evaluations.map(({ evaluation_id, name, model, policy, status, progress, usage, reason }) => [
    evaluation_id,
    name ?? "",
    model ?? `policy:${policy}`,
    status,
    `${progress.ended}/${progress.episodes}`,
    usage.input_tokens + usage.output_tokens,
    reason ?? "",
  ]);
  const header = ["Evaluation", "Name", "Player", "Status", "Episodes", "Tokens", "Reason"];
  return { json: { evaluations }, text: rows.length > 0 ? table(header, rows) : "No evaluations" };
};

const listRuns: Listing = async (client, { env, limit }) => {
  const runs = await readPages(limit, async (query) => {
    const page = await client.runs({ env, ...query });
    return [page.runs, page.next_cursor];
  });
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
    const rows = board.entries.map((entry) => [
      rankOf(entry),
      entry.model ?? "",
      [entry.name, entry.regrade_of && "(regraded)"].filter(Boolean).join(" "),
      decimal(entry.ranked_score),
      interval(rankedInterval(entry)),
      entry.failed,
      ...[tokens, dollars].map((show) => claimed(show(entry.usage ?? entry.claimed_usage), !entry.usage)),
    ]);
    const header = ["Rank", "Model", "Name", "Score", "95% interval", "Failed", "Tokens", "Cost"];
    const hasRanges = board.entries.some((entry) => rankOf(entry) !== `${entry.rank}`);
    const legend = hasRanges ? "\nIn brackets: the ranks that the intervals do not tell apart" : "";
    return `${board.env} ${JSON.stringify(board.settings)}\n${table(header, rows)}${legend}`;
  });
  return { json, text: sections.join("\n\n") || "No complete sealed runs" };
};

const LISTINGS = {
  environments: listEnvironments,
  runs: listRuns,
  evaluations: listEvaluations,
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
    .description("list the environments, or the runs, evaluations, banks or leaderboard")
    .addArgument(
      new Argument("[what]", "what to list").choices(Object.keys(LISTINGS)).default("environments"),
    )
    .option("--env <id>", "only this environment")
    .option("--limit <n>", "the most runs or evaluations, newest first", wholeNumber(1), DEFAULT_RUNS);
  addServerFlags(command).action(list);
}

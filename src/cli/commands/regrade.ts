import { setTimeout as sleep } from "node:timers/promises";
import { type Command, InvalidArgumentError } from "commander";
import type { GymClient, RunSummary } from "../../client/index.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { describeRun } from "../eval/report.ts";
import { Progress } from "../progress.ts";
import { isEvaluationId } from "../results/matching.ts";
import { decimal, note, print, printJson, table } from "../terminal.ts";

const POLL_MS = 250;
/** How long an endpoint may fail before the command stops waiting. */
const PATIENCE_MS = 30_000;
const UNFOLLOWED_SHOWN = 10;

interface RegradeFlags extends ServerFlags {
  name?: string;
  judge?: string;
  endpoint?: Record<string, string>;
}

function endpointPair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, asked, answering] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!asked || !answering) throw new InvalidArgumentError("It must be two names, such as marker=stricter.");
  return { ...earlier, [asked]: answering };
}

async function waitForRegrade(client: GymClient, begun: RunSummary): Promise<RunSummary> {
  const progress = new Progress("Regrading", begun.pending);
  let [run, lastHealthyAt] = [begun, Date.now()];
  try {
    while (run.pending > 0) {
      await sleep(POLL_MS);
      const { pending } = run;
      run = await client.run(run.run_id);
      if (!run.regrade?.error || run.pending < pending) lastHealthyAt = Date.now();
      progress.show(begun.pending - run.pending, "");
      if (Date.now() - lastHealthyAt > PATIENCE_MS)
        throw new Error(
          `${run.regrade?.error}\nThe server keeps trying; to wait again: edge-gym regrade ${run.run_id}`,
        );
    }
    return run;
  } finally {
    progress.end();
  }
}

async function describeUnfollowed(client: GymClient, { run_id, regrade }: RunSummary): Promise<string> {
  if (!regrade?.unfollowed) return "Every episode could be followed";
  const { episodes } = await client.runEpisodes(run_id, { unfollowed: true, limit: UNFOLLOWED_SHOWN });
  const rows = episodes.map(({ number, unfollowed }) => [
    number,
    unfollowed?.step ?? "",
    unfollowed?.reason ?? "",
  ]);
  return [
    `${regrade.unfollowed} of the episodes went differently and could not be followed, so they score 0:`,
    table(["Episode", "Step", "Reason"], rows),
    ...(regrade.unfollowed > rows.length ? [`All of them: edge-gym export ${run_id} --unfollowed`] : []),
  ].join("\n");
}

async function regrade(client: GymClient, runId: string, flags: RegradeFlags): Promise<void> {
  const { name, judge, endpoint: endpoints } = flags;
  if (isEvaluationId(runId)) {
    const { runs } = await client.evaluation(runId);
    const lines = runs.map(({ run_id, env }) => `${run_id}  ${env}`);
    throw new Error(["This is an evaluation; regrade its runs one by one:", ...lines].join("\n"));
  }
  const given = await client.run(runId);
  const isUnderWay = Boolean(given.regrade) && given.pending > 0;
  if (isUnderWay && (name ?? judge ?? endpoints) !== undefined)
    throw new Error("This regrade is still under way, and its settings cannot change; regrade its source");
  const begun = isUnderWay ? given : await client.regrade(runId, { name, judge, endpoints });
  note(`Regrading as ${begun.run_id}`);
  const run = await waitForRegrade(client, begun);
  if (run.regrade?.error) throw new Error(run.regrade.error);
  if ((judge ?? endpoints) !== undefined && run.regrade?.asked === 0)
    note("warning: The environment asked no endpoint of that name, so the new one judged nothing");
  if (flags.json) return printJson(run);
  const source = await client.run(String(run.regrade?.of));
  const change = `The score was ${decimal(source.mean_score)}, and is ${decimal(run.mean_score)}`;
  print([describeRun(run), change, await describeUnfollowed(client, run)].join("\n\n"));
}

export function registerRegrade(program: Command): void {
  const command = program
    .command("regrade")
    .description("make a new run from a run's stored replies, under today's graders or another judge")
    .argument("<run>", "the run's id, or that of a regrade to wait for")
    .option("--judge <name>", 'an entry of ENDPOINTS that answers in place of "judge"')
    .option("--endpoint <asked=answering>", "the same for any endpoint; may be repeated", endpointPair)
    .option("--name <name>", "the new run's name (default: the old one's)");
  addServerFlags(command).action((runId: string, flags: RegradeFlags) =>
    withServer(flags, (client) => regrade(client, runId, flags), { storesNothing: true }),
  );
}

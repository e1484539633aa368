import { digest } from "../core/json.ts";
import type { Evaluation, EvaluationPage, EvaluationRequest } from "../core/wire.ts";
import { type Caller, environmentOf, type Gym } from "../objects/bindings.ts";
import { catalogueStub } from "../objects/catalogue/stub.ts";
import { evaluationIdOf, namespaceOf } from "../objects/evaluation/ids.ts";
import type { ServerFor } from "../objects/evaluation/object.ts";
import { ignoreMissing, withRuns } from "../objects/evaluation/report.ts";
import type { EvaluationSettings } from "../objects/evaluation/settings.ts";
import { evaluationStub } from "../objects/evaluation/stub.ts";
import { Episodes } from "./episodes.ts";
import { closeRun, createRun } from "./runs.ts";

/** Each run of a listed evaluation is a subrequest, of which the free plan allows 1,000. */
const RUNS_A_PAGE = 500;

export const serverForEvaluation: ServerFor = (gym, evaluationId) => {
  const caller: Caller = { role: "admin", owner: evaluationId };
  const episodes = new Episodes(gym, caller);
  return {
    reset: async (env, options) => JSON.parse((await episodes.reset(environmentOf(gym, env), options)).reply),
    trajectory: async (id) => JSON.parse(await episodes.trajectory(id)),
    step: async (env, id, action, options) =>
      JSON.parse(await episodes.step(environmentOf(gym, env), id, action, options)),
    suggest: async (id, policy, options) =>
      JSON.parse(await episodes.suggest(id, policy, options?.tools ?? false)).action,
    settle: async (id, request) => JSON.parse(await episodes.settle(id, request)),
    fail(id) {
      const { host, target } = episodes.locate(id);
      return host.fail(target);
    },
    createRun: (request) => createRun(gym, request, caller),
    closeRun: (runId) => closeRun(gym, runId),
  };
};

export async function createEvaluation(
  { bindings }: Gym,
  request: EvaluationRequest,
  caller: Caller,
): Promise<Evaluation> {
  const namespace = namespaceOf(bindings);
  const { request_id, like } = request;
  const id = request_id ? namespace.idFromName(digest([caller.owner, request_id])) : namespace.newUniqueId();
  const settingsOf = async (other: string): Promise<EvaluationSettings> =>
    evaluationStub(bindings, other).settings();
  const earlier = like ? await settingsOf(like).catch(ignoreMissing) : undefined;
  return withRuns(bindings, await evaluationStub(bindings, evaluationIdOf(id)).create(request, earlier));
}

export async function listEvaluations(
  { bindings }: Gym,
  { cursor, limit }: { cursor?: number; limit: number },
): Promise<EvaluationPage> {
  namespaceOf(bindings);
  const listed = await catalogueStub(bindings).listEvaluations(cursor, limit + 1);
  const evaluations: Evaluation[] = [];
  let runs = 0;
  for (const [index, { evaluation_id }] of listed.entries()) {
    if (index === limit || runs >= RUNS_A_PAGE)
      return { evaluations, next_cursor: listed[index - 1]?.position ?? null };
    const report = await evaluationStub(bindings, evaluation_id).report().catch(ignoreMissing);
    if (report) evaluations.push(await withRuns(bindings, report));
    runs += report?.run_ids.length ?? 0;
  }
  return { evaluations, next_cursor: null };
}

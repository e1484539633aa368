import type { Bindings } from "../bindings.ts";
import { type Remote, remote } from "../rpc.ts";
import type { EvaluationApi } from "./api.ts";
import { namespaceOf, objectOfEvaluation } from "./ids.ts";

export function evaluationStub(bindings: Bindings, evaluationId: string): Remote<EvaluationApi> {
  return remote(namespaceOf(bindings), objectOfEvaluation(bindings, evaluationId));
}

import { GymError } from "../../core/errors.ts";
import type { Bindings } from "../bindings.ts";
import { objectId } from "../rpc.ts";

const EVALUATION_ID = /^eval_([0-9a-f]{64})$/;
const HOW_TO_ADD =
  "This Worker has no object for evaluations. Add Evaluation to the classes that it exports from createGym. " +
  'In wrangler.toml, add the binding { name = "EVALUATIONS", class_name = "Evaluation" }, ' +
  'and a [[migrations]] entry with a new tag and new_sqlite_classes = ["Evaluation"]';

export function namespaceOf({ EVALUATIONS }: Bindings): DurableObjectNamespace {
  // Not a 503, which clients would retry.
  if (!EVALUATIONS) throw new GymError("conflict", HOW_TO_ADD);
  return EVALUATIONS;
}

export function evaluationIdOf(id: DurableObjectId): string {
  return `eval_${id}`;
}

export function unknownEvaluation(): GymError {
  return new GymError("not_found", "No evaluation has this id; it may have been deleted");
}

export function objectOfEvaluation(bindings: Bindings, evaluationId: string): DurableObjectId {
  const id = objectId(namespaceOf(bindings), EVALUATION_ID.exec(evaluationId)?.[1] ?? "");
  if (!id) throw unknownEvaluation();
  return id;
}

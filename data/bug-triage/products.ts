import type { Split } from "../../src/core/environment.ts";
import accounting from "./products/accounting.json" with { type: "json" };
import clinic from "./products/clinic.json" with { type: "json" };
import transit from "./products/transit.json" with { type: "json" };

/** One way in which a scenario goes wrong. It says nothing of reach, history, version or workarounds. */
export interface Fault {
  type: string;
  title: string;
  symptom: string;
  /** The same fault in another reporter's words, for the list of open bugs. */
  summary: string;
  log?: string;
}

/** A base report: something that a user does, and two faults of different types that may follow. */
export interface Scenario {
  id: string;
  component: string;
  steps: string[];
  /** Another way to do it, which the generator says does or does not avoid the fault. */
  workaround: string;
  faults: Fault[];
}

export interface Product {
  names: string[];
  scenarios: Scenario[];
}

/** Model-written and model-labelled. A product is in one split, so not even an open bug's title is shared. */
export const PRODUCTS: Record<Split, readonly Product[]> = {
  train: [accounting],
  validation: [clinic],
  test: [transit],
};

import type { Environment } from "../core/environment.ts";
import { bugTriage } from "./bug-triage/index.ts";
import { calibration } from "./calibration/index.ts";
import { codeReview } from "./code-review/index.ts";
import { openAnswer } from "./open-answer/index.ts";
import { osint } from "./osint/index.ts";
import { osintProposer } from "./osint-proposer/index.ts";
import { schemaDrift } from "./schema-drift/index.ts";

export { bugTriage, calibration, codeReview, openAnswer, osint, osintProposer, schemaDrift };

export const builtInEnvironments: readonly Environment[] = [
  bugTriage,
  codeReview,
  schemaDrift,
  calibration,
  osint,
  osintProposer,
  openAnswer,
];

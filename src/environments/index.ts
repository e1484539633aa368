import type { Environment } from "../core/environment.ts";
import { bugTriage } from "./bug-triage/index.ts";
import { calibration } from "./calibration/index.ts";
import { schemaDrift } from "./schema-drift/index.ts";

export { bugTriage, calibration, schemaDrift };

export const builtInEnvironments: readonly Environment[] = [bugTriage, schemaDrift, calibration];

// biome-ignore-all lint/style/noRestrictedImports: types only, so no code of an environment reaches the console.
export type { RubricReport } from "../../core/rubrics.ts";
export type * as Triage from "../../environments/bug-triage/schema.ts";
export type * as Calibration from "../../environments/calibration/schema.ts";
export type * as Review from "../../environments/code-review/schema.ts";
export type * as OpenAnswer from "../../environments/open-answer/schema.ts";
export type * as Dossier from "../../environments/osint/dossier/schema.ts";
export type * as Osint from "../../environments/osint/schema.ts";
export type * as Proposer from "../../environments/osint-proposer/schema.ts";
export type * as Drift from "../../environments/schema-drift/schema.ts";

import type { LazyEnvironment } from "../core/environment.ts";

/** The bundler's, which runs a module at the first call. A step cannot wait for `import()`. */
declare function require(path: string): typeof import("./index.ts");

/** `builtInEnvironments` for a Worker, which then pays only for those that are played. */
export const lazyEnvironments: readonly LazyEnvironment[] = [
  { id: "bug-triage", load: () => require("./bug-triage/index.ts").bugTriage },
  { id: "code-review", load: () => require("./code-review/index.ts").codeReview },
  { id: "schema-drift", load: () => require("./schema-drift/index.ts").schemaDrift },
  { id: "calibration", load: () => require("./calibration/index.ts").calibration },
  { id: "osint", load: () => require("./osint/index.ts").osint },
  { id: "osint-proposer", load: () => require("./osint-proposer/index.ts").osintProposer },
  { id: "open-answer", load: () => require("./open-answer/index.ts").openAnswer },
];

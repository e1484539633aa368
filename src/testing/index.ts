export { type AuditOptions, audit } from "../audit/index.ts";
export type {
  AuditReport,
  CheckResult,
  Finding,
  FindingKind,
  PolicyResult,
  Replay,
} from "../audit/report.ts";
export type { Verdict } from "../core/episode.ts";
export { type ContractCheck, type ContractOptions, contractChecks } from "./contract.ts";
export { type Episode, type EpisodeFrame, startEpisode } from "./episode.ts";

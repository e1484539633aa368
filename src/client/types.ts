import type { Rules, Split } from "../core/environment.ts";
import type { ResetOptions as HostOptions } from "../core/reset.ts";
import type {
  BankInfo,
  EnvironmentInfo,
  ReplyReport,
  Result,
  RunEpisode,
  RunSummary,
  Schemas,
  Trajectory,
} from "../core/wire.ts";

export type { EndpointInfo, Usage } from "../core/outside/calls.ts";
export type { AssistantMessage, ToolCall } from "../core/tools/message.ts";
export type * from "../core/wire.ts";
export type { Rules, Split };

/** The host's options, `level`, `chat`, and any of the environment's own. */
export type ResetOptions = HostOptions & Record<string, unknown>;

/** A result whose observation has a type that the caller knows. */
export type ResultOf<Observation> = Omit<Result, "observation"> & { observation: Observation };

export type Task = EnvironmentInfo["tasks"][number] & { action_schema: Schemas["action"] };
export type Role = "admin" | "agent";
export type BankDetails = BankInfo & { versions: BankInfo[] };

/** One that failed before it was stored has no trajectory. */
export type ArchivedEpisode = RunEpisode & Partial<Trajectory>;

export type EpisodeFilter = {
  tag?: string;
  task_id?: string;
  status?: RunEpisode["status"];
  level?: number;
  passed?: boolean;
  unreadable?: boolean;
  cut_off?: boolean;
  unfollowed?: boolean;
  min_score?: number;
  max_score?: number;
  order?: "asc" | "desc" | "lowest_score" | "highest_score";
  cursor?: number;
};

export interface RunPage {
  runs: RunSummary[];
  next_cursor: number | null;
}

export interface EpisodePage<Episode = RunEpisode> {
  episodes: Episode[];
  next_cursor: number | null;
}

export interface EnvironmentMetadata {
  name: string;
  description: string;
  version: string;
}

/** What the task API lists: a split's generated items, or a bank's. */
export interface TaskList {
  split: Split;
  bank?: string;
  /** From 1 to 10, or a range such as "1-10". */
  level?: number | string;
}

/** A request id, or a step's guards. Without a request id of the caller's, the client makes one. */
export type StepOptions<AtStep = number> = string | { request_id?: string; at_step?: AtStep };
/** The same, with what the model's reply cost and why it ended. */
export type ReportedStepOptions = string | (Exclude<StepOptions, string> & ReplyReport);
export type GroupStepOptions = StepOptions<number | (number | null)[]>;

import { spelling } from "../../core/conform.ts";
import { distance, isExact, isNear, severityAccuracy, typeOf, typesOf } from "./matching.ts";
import {
  ACTION_TYPES,
  type Action,
  type Flag,
  ISSUE_TYPES,
  type IssueType,
  type Item,
  SEVERITIES,
  type State,
} from "./schema.ts";

/** A flag's notes are repeated in every later state and observation, so only their start is kept. */
const NOTE_LENGTH = 200;

export type Hint =
  | { kind: "static"; text: string }
  | { kind: "exhausted" | "over_flagging" }
  | { kind: "nothing_found" | "missing_types"; types: IssueType[] };

/** What an action came to. The rules decide what it pays and how much of it is told. */
export type Event =
  | { kind: "submit" | "silence" | "unknown_action" }
  | { kind: "invalid"; reason: string }
  | { kind: "unreadable"; reason: string; misses: number }
  | { kind: "hint"; hint: Hint }
  | { kind: "duplicate" | "nothing_to_clear"; place: Place }
  | { kind: "clear"; place: Place; wasExact: boolean }
  | { kind: "near"; place: Place; lines: number }
  | { kind: "miss"; place: Place; confidence: number; misses: number }
  | Hit;

export interface Hit {
  kind: "hit";
  place: Place;
  confidence: number;
  sameSeverity: boolean;
  newType: boolean;
  newFile: boolean;
}

export type Place = Pick<Flag, "filename" | "line_number">;

export interface Outcome {
  state: State;
  event: Event;
}

/** The part of a rule set that decides how an action is taken. */
export interface Conduct {
  /** The label that a word stands for, or `undefined` to refuse the flag. */
  readLabel<Label extends string>(word: string, labels: readonly Label[], fallback: Label): Label | undefined;
  /** Why no flag may go there, if none may. */
  objectTo(place: Place, item: Item): string | undefined;
  adaptiveHints: boolean;
}

export function labelSpelled<Label extends string>(
  word: string,
  labels: readonly Label[],
): Label | undefined {
  return labels.find((label) => spelling(label) === spelling(word));
}

export function isAt(flag: Place, { filename, line_number }: Place): boolean {
  return flag.filename === filename && flag.line_number === line_number;
}

export function unfoundTypes({ claimed }: State, { ground_truth_issues: faults }: Item): IssueType[] {
  const found = typesOf(faults.filter((_, index) => claimed.includes(index)));
  return typesOf(faults).filter((type) => !found.includes(type));
}

function clip(note: string): string {
  return note.slice(0, NOTE_LENGTH).replace(/[\ud800-\udbff]$/, "");
}

function invalid(state: State, reason: string): Outcome {
  return { state, event: { kind: "invalid", reason } };
}

function judgeFlag(before: State, flag: Flag, confidence: number, item: Item): Outcome {
  const faults = item.ground_truth_issues;
  const newFile =
    Object.hasOwn(item.code_files, flag.filename) && !before.files_flagged.includes(flag.filename);
  const state = {
    ...before,
    flags: [...before.flags, flag],
    flag_steps: before.flag_steps?.concat(before.steps),
    files_flagged: newFile ? [...before.files_flagged, flag.filename] : before.files_flagged,
  };
  const index = faults.findIndex((fault, at) => isExact(flag, fault) && !state.claimed.includes(at));
  const fault = faults[index];
  if (fault) {
    const newType = !state.types_hit.includes(typeOf(fault));
    const types_hit = newType ? [...state.types_hit, typeOf(fault)] : state.types_hit;
    const sameSeverity = severityAccuracy(flag, fault) === 1;
    return {
      state: { ...state, claimed: [...state.claimed, index], types_hit },
      event: { kind: "hit", place: flag, confidence, sameSeverity, newType, newFile },
    };
  }
  const near = faults.find((candidate) => isNear(flag, candidate));
  if (near) return { state, event: { kind: "near", place: flag, lines: distance(flag, near) } };
  const misses = state.misses + 1;
  return { state: { ...state, misses }, event: { kind: "miss", place: flag, confidence, misses } };
}

function addFlag(state: State, place: Place, action: Action, item: Item, conduct: Conduct): Outcome {
  const objection = conduct.objectTo(place, item);
  if (objection) return invalid(state, objection);
  const issue_type = conduct.readLabel(action.issue_type ?? "bug", ISSUE_TYPES, "bug");
  if (!issue_type) return invalid(state, `issue_type is one of ${ISSUE_TYPES.join(", ")}`);
  const severity = conduct.readLabel(action.severity ?? "medium", SEVERITIES, "medium");
  if (!severity) return invalid(state, `severity is one of ${SEVERITIES.join(", ")}`);
  if (state.flags.some((flag) => isAt(flag, place))) return { state, event: { kind: "duplicate", place } };
  const description = clip(action.description ?? "");
  const fix_suggestion = action.fix_suggestion ? clip(action.fix_suggestion) : null;
  return judgeFlag(
    state,
    { ...place, issue_type, severity, description, fix_suggestion },
    action.confidence ?? 0,
    item,
  );
}

function clearFlag(state: State, place: Place, item: Item): Outcome {
  const flag = state.flags.find((candidate) => isAt(candidate, place));
  if (!flag) return { state, event: { kind: "nothing_to_clear", place } };
  const index = item.ground_truth_issues.findIndex((fault) => isExact(flag, fault));
  const wasExact = index >= 0;
  return {
    state: {
      ...state,
      flags: state.flags.filter((other) => other !== flag),
      flag_steps: state.flag_steps?.toSpliced(state.flags.indexOf(flag), 1),
      claimed: state.claimed.filter((claim) => claim !== index),
      misses: wasExact ? state.misses : Math.max(0, state.misses - 1),
    },
    event: { kind: "clear", place, wasExact },
  };
}

function adaptiveHint(state: State, item: Item): Hint | undefined {
  const faults = item.ground_truth_issues;
  if (faults.length === 0) return undefined;
  const found = state.claimed.length;
  const near = state.flags.filter((flag) => faults.some((fault) => isNear(flag, fault))).length;
  const wrong = state.flags.length - found - near;
  if (wrong > found && wrong >= 2) return { kind: "over_flagging" };
  const types = unfoundTypes(state, item);
  if (found === 0) return state.flags.length > 0 ? { kind: "nothing_found", types } : undefined;
  return types.length > 0 ? { kind: "missing_types", types } : undefined;
}

function giveHint(state: State, item: Item, conduct: Conduct): Outcome {
  const adaptive = conduct.adaptiveHints ? adaptiveHint(state, item) : undefined;
  const text = item.hints[state.hints_used];
  if (adaptive || text === undefined)
    return { state, event: { kind: "hint", hint: adaptive ?? { kind: "exhausted" } } };
  return {
    state: { ...state, hints_used: state.hints_used + 1 },
    event: { kind: "hint", hint: { kind: "static", text } },
  };
}

export function apply(state: State, action: Action, item: Item, conduct: Conduct): Outcome {
  const type = labelSpelled(action.action_type ?? "flag_issue", ACTION_TYPES);
  if (!type) return { state, event: { kind: "unknown_action" } };
  if (type === "submit_review") return { state: { ...state, submitted: true }, event: { kind: "submit" } };
  if (type === "request_hint") return giveHint(state, item, conduct);
  const { filename, line_number } = action;
  if (!filename || !line_number) return invalid(state, `${type} needs a filename and a line_number`);
  const place = { filename, line_number };
  return type === "clear_flag" ? clearFlag(state, place, item) : addFlag(state, place, action, item, conduct);
}

export function applyUnreadable(state: State, reason: string): Outcome {
  const misses = state.misses + 1;
  const unreadable_steps = state.unreadable_steps?.concat(state.steps);
  return {
    state: { ...state, misses, unreadable: state.unreadable + 1, unreadable_steps },
    event: { kind: "unreadable", reason: clip(reason), misses },
  };
}

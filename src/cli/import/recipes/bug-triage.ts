import type { JsonObject } from "../../../core/json.ts";
import { DEFAULT_TEAM } from "../../../environments/bug-triage/handbook.ts";
import { Item, type Priority, type Truth } from "../../../environments/bug-triage/schema.ts";
import { type Entry, labelFlag, readEach, UNSET, vocabulary } from "../entry.ts";
import { quoted, RowProblem, wordKey } from "../rows.ts";
import { describeFields, type Recipe, textFields } from "./recipe.ts";

const TRUTH_FIELDS = ["priority", "bug_type", "labels"];
const LABEL_KIND = /^(priority|prio|severity|type|kind|area|category|status|flag|resolution)|priority$/;
/** Alone, "high" and "major" may rate something else. */
const PLAIN_PRIORITY = /^(critical|blocker|urgent|p\d)$/;
/** In a real tracker, most rows may be no triaged bug. */
const UNTRIAGED_SHARE = 0.8;
const NUMBERED_PRIORITIES: Priority[] = ["critical", "high", "medium", "low", "low"];

/** What a file's P0, P1 and so on stand for. */
type Scale = Map<string, Priority>;

const bugType = vocabulary({
  crash: ["crashes", "crasher", "segfault", "panic"],
  ui: ["ux", "ui/ux", "gui", "visual", "cosmetic", "user interface"],
  performance: ["perf", "slow"],
  security: ["vulnerability", "sec"],
  data_loss: ["data corruption"],
  compatibility: ["compat", "browser compatibility"],
});

const nextStep = vocabulary({
  fix_immediately: ["hotfix"],
  schedule_sprint: [],
  duplicate: ["dup", "dupe"],
  wontfix: ["won't do", "not planned", "invalid", "not a bug", "not a problem", "by design", "as designed"],
  needs_more_info: [
    ...["incomplete", "cannot reproduce", "can't reproduce", "works for me", "needinfo", "needs info"],
    ...["need more info", "more info needed", "needs repro", "need repro", "needs reproduction"],
  ],
  // That a bug was fixed does not say whether it was urgent.
  "": ["fixed", "done", "resolved", "completed", "implemented", "reopened", "moved", "abandoned", "inactive"],
});

const otherPriority = vocabulary({ critical: ["urgent"], medium: ["normal"] });

/** P1 is the top in Bugzilla, which counts to P5, and second where there is a P0. P1 to P4 alone could be either. */
function scaleOf(words: string[]): Scale {
  const keys = new Set(words.map(bareWord));
  if (keys.has("p0") === keys.has("p5")) return new Map();
  const first = keys.has("p0") ? 0 : 1;
  return new Map(NUMBERED_PRIORITIES.map((label, index) => [`p${first + index}`, label]));
}

/** The environment knows Jira's words itself. */
function priority(key: string, scale: Scale): Priority | undefined {
  const jira = Item.shape.ground_truth.safeParse({ priority: key }).data?.priority;
  return scale.get(key) ?? otherPriority(key) ?? jira ?? undefined;
}

/** "type: perf" is "perf", and "priority: 1 (critical)" is "critical". */
function bareWord(label: string): string {
  return wordKey(label).replace(LABEL_KIND, "").replace(/^\d+/, "");
}

function ratesPriority(label: string): boolean {
  return /prio|severity/.test(wordKey(label)) || PLAIN_PRIORITY.test(bareWord(label));
}

function labelsOf(entry: Entry): string[] {
  return entry.list("labels", ["\n", "|", ";", ","]);
}

function readLabel(entry: Entry, label: string, scale: Scale): Truth {
  const word = bareWord(label);
  const rated = ratesPriority(label) ? priority(word, scale) : null;
  if (rated === undefined)
    entry.notes.add(
      `labels: ${quoted(label)} is no known priority; say --label ${labelFlag("labels", label, "priority:LABEL")}`,
    );
  return { priority: rated, bug_type: bugType(word), suggested_action: nextStep(word) };
}

function truthOf(entry: Entry, scale: Scale): Truth {
  const labels = labelsOf(entry).map((label) => ({ label, says: readLabel(entry, label, scale) }));
  function fromLabels<Field extends keyof Truth>(field: Field): Truth[Field] {
    const saying = labels.filter(({ says }) => says[field]);
    if (new Set(saying.map(({ says }) => says[field])).size > 1) {
      entry.notes.add(`labels: they disagree on ${field}, which is left unset`);
      return undefined;
    }
    for (const { label, says } of saying)
      entry.notes.add(`labels: ${quoted(label)} read as ${field} ${says[field]}`);
    return saying[0]?.says[field];
  }
  const truth = {
    bug_type: entry.label("bug_type", bugType) ?? fromLabels("bug_type"),
    priority: entry.label("priority", (key) => priority(key, scale)) ?? fromLabels("priority"),
    suggested_action: entry.label("suggested_action", nextStep) ?? fromLabels("suggested_action"),
  };
  // Only the task that grades all four needs a person's name.
  const [developer, ...others] = entry.list("assigned_developer").filter(Boolean);
  const isGraded = Object.values(truth).every(Boolean) && others.length === 0;
  return { ...truth, assigned_developer: isGraded ? developer : undefined };
}

/** The file's assignees, each a specialist in the types that the file gives them. */
function teamOf(truths: Truth[]): JsonObject[] | undefined {
  const types = new Map<string, Set<unknown>>();
  for (const { assigned_developer: name, bug_type } of truths) {
    if (name) types.set(name, (types.get(name) ?? new Set()).add(bug_type));
  }
  const names = [...types.keys()].sort();
  if (names.every((name) => DEFAULT_TEAM.some((member) => member.name === name))) return undefined;
  return names.map((name) => ({ name, specialities: [...(types.get(name) ?? [])].sort() }));
}

export const bugReports: Recipe = {
  ownColumn: "ground_truth",
  fields: {
    id: { names: ["issue key", "key", "issue id", "bug id", "number", "issue number"] },
    title: { required: true, names: ["summary", "short_desc", "subject", "issue title"] },
    description: { names: ["body", "long_desc", "details", "issue body"] },
    priority: { names: ["severity", "bug_severity"] },
    bug_type: { names: ["type of bug", "bug category"] },
    suggested_action: { names: ["resolution", "state_reason"] },
    assigned_developer: { names: ["assignee", "assigned_to", "assignees"] },
    labels: { names: ["keywords", "tags"] },
    logs: { names: ["stack trace"] },
    environment: {},
    triage_policy: {},
  },

  longText: "description",

  preview: ({ title, description, ground_truth }) => ({
    shown: `${title}\n${description}`,
    truth: describeFields(ground_truth as Truth),
  }),

  prepare({ entries, sources }) {
    if (!TRUTH_FIELDS.some((field) => sources.has(field)))
      throw new Error(
        "No column was recognised as a label; add --map priority=COLUMN or --map bug_type=COLUMN",
      );
    const scale = scaleOf(
      [...readEach(entries, (entry) => [entry.text("priority"), ...labelsOf(entry)])].flat(),
    );
    const team = teamOf([...readEach(entries, (entry) => truthOf(entry, scale))]);
    return (entry) => {
      // GitHub's API lists them among the issues.
      if (entry.row.cells.get("pull_request")) throw new RowProblem("it is a pull request", UNTRIAGED_SHARE);
      const ground_truth = truthOf(entry, scale);
      if (!entry.text("title")) throw new RowProblem("it has no title");
      if (!ground_truth.priority && !ground_truth.bug_type)
        throw new RowProblem(
          "it has no known priority or bug type (--map priority=COLUMN or --map bug_type=COLUMN may give one)",
          UNSET.has(wordKey(entry.text("priority"))) ? UNTRIAGED_SHARE : undefined,
        );
      const hasTeam = team && ground_truth.assigned_developer;
      if (hasTeam) entry.notes.add("team: made of the file's assignees");
      return {
        title: entry.text("title"),
        description: entry.paragraphs("description").trim(),
        ...textFields(entry, ["logs", "environment", "triage_policy"]),
        team: hasTeam ? team : undefined,
        ground_truth,
      };
    };
  },
};

import { priorityFor } from "./handbook.ts";
import { BUG_TYPES, type BugType, type Observation, type Priority, type Report } from "./schema.ts";

/** The heuristic skims: however long a text is, it reads only this much of it. */
const SKIM_CHARS = 4000;
const TITLE_CHARS = 300;
const DUPLICATE_OVERLAP = 0.6;

const TYPE_CUES: Record<BugType, RegExp> = {
  crash:
    /\b(crash|exits?\b|quits?\b|panic|segfault|sigsegv|fatal|restart|reboot|dies|killed|abort|exception|npe\b)/g,
  ui: /\b(overlap|label|button|icon|layout|tooltip|align|colou?r|contrast|scroll|focus|clipped|hidden|typo)/g,
  performance: /\b(slow|seconds|minutes|latency|cpu|memory|lag|takes|took|battery|performance|speed)/g,
  security:
    /\b(password|token|secret|permission|unauthori|inject|xss|cve|vulnerab|expos|anyone|private|plain text)/g,
  data_loss:
    /\b(lost|loses|loss|gone|eras|overwrit|corrupt|delet|disappear|vanish|wipe|discard|truncat|recover)/g,
  compatibility:
    /\b(safari|firefox|chrome|windows|macos|linux|android|ios\b|compatib|unsupported|works (on|in|with))/g,
};

/** For a tracker's reports, whose policy has no thresholds. The first that fits the title decides. */
const URGENCY_CUES: readonly [Priority, RegExp][] = [
  ["low", /\b(typos?|spelling|misspel|cosmetic|whitespace|unused|wording|grammar)/],
  ["critical", /\b(data loss|corrupt|deadlock|blocker|outage|remote code|regression)/],
  ["high", /\b(cve|vulnerab|fail|broken|crash|upgrade)/],
  [
    "medium",
    /\b(doc(s|umentation)?\b|javadoc|log(s|ging)?\b|message|warn|comment|clean|tests?\b|minor|improve)/,
  ],
];

const THRESHOLDS = /medium from (\d+), high from (\d+), critical from (\d+)/;
const USER_COUNT = /\b(\d[\d,]{0,9}) (?:\w{1,12} )?(?:users|people|customers)/;
const REGRESSION = /regression|used to work|(previous|earlier|last) (release|version)/;
const WORKAROUND = /workaround|work around|avoids|helps|get by/;
const NEGATION = /\b(no|not|never|none|nothing)\b|n't/;
const STEPS = /^(1\.|-) |, then /m;
const VERSION = /\b(\d{1,4})\.(\d{1,4})\.\d/;
const OLDEST_VERSION = /older than (\d+)\.(\d+)/;

function skim(...texts: (string | null)[]): string {
  return texts
    .map((text) => text?.slice(0, SKIM_CHARS) ?? "")
    .join("\n")
    .toLowerCase();
}

function affirms(text: string, cue: RegExp): boolean {
  return text.split(/[.\n]/).some((sentence) => cue.test(sentence) && !NEGATION.test(sentence));
}

export function guessType({ title, description, logs }: Report): BugType {
  const [opening = ""] = skim(description).split("\n\n");
  const text = skim(title, opening, logs);
  const hits = (type: BugType): number => text.match(TYPE_CUES[type])?.length ?? 0;
  return BUG_TYPES.reduce((best, type) => (hits(type) > hits(best) ? type : best));
}

export function guessPriority({ bug_report, triage_policy }: Observation, type: BugType): Priority {
  const thresholds = THRESHOLDS.exec(skim(triage_policy))?.slice(1);
  if (!thresholds) return URGENCY_CUES.find(([, cue]) => cue.test(skim(bug_report.title)))?.[0] ?? "high";
  const text = skim(bug_report.description);
  const { affected_users, regression } = bug_report.metadata;
  const users =
    typeof affected_users === "number"
      ? affected_users
      : Number(USER_COUNT.exec(text)?.[1]?.replaceAll(",", ""));
  return priorityFor(type, {
    reach: thresholds.filter((threshold) => users >= Number(threshold)).length,
    regression: regression === true || affirms(text, REGRESSION),
    workaround: affirms(text, WORKAROUND),
  });
}

function stems(text: string): string[] {
  return (text.match(/[a-z]{4,}/g) ?? []).map((word) => word.slice(0, 5));
}

export function isDuplicate({ bug_report, open_bugs }: Observation): boolean {
  const known = new Set(stems(skim(bug_report.title, bug_report.description)));
  return open_bugs.some(({ title }) => {
    const words = stems(skim(title.slice(0, TITLE_CHARS)));
    return words.filter((word) => known.has(word)).length > words.length * DUPLICATE_OVERLAP;
  });
}

function versionIn(text: string, pattern: RegExp): number | undefined {
  const [, major, minor] = pattern.exec(text) ?? [];
  return major ? Number(major) * 10_000 + Number(minor) : undefined;
}

function reportedVersion({ environment, description }: Report): number | undefined {
  return versionIn(skim(environment, description), VERSION);
}

export function isUnsupported({ bug_report, triage_policy }: Observation): boolean {
  const policy = skim(triage_policy);
  const { component } = bug_report.metadata;
  if (typeof component === "string" && policy.includes(`component is ${skim(component)},`)) return true;
  return (reportedVersion(bug_report) ?? Infinity) < (versionIn(policy, OLDEST_VERSION) ?? 0);
}

export function lacksDetail(report: Report): boolean {
  return !STEPS.test(skim(report.description)) || reportedVersion(report) === undefined;
}

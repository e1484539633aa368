// Reads levelled prompts. It shares no code with the environment, only the vocabulary: what a sentence or
// a symptom means.
import { WORDING } from "../../../data/bug-triage/threads.ts";

const wordings = Object.values(WORDING);
const SENTENCES = wordings.flatMap(({ sentences }) =>
  Object.entries(sentences).flatMap(([kind, templates]) =>
    templates.map((template) => ({ kind, parts: template.split("{}") })),
  ),
);
const SYMPTOM_TYPES = new Map(
  wordings.flatMap(({ symptoms }) =>
    Object.entries(symptoms).flatMap(([type, phrases]) => phrases.map((phrase) => [phrase, type])),
  ),
);

export const listed = (text) => text.split(/, | and | or /);
export const minor = (release) => Number(release.split(".")[1]);
export const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));

export function sectionOf(prompt, heading) {
  return prompt.split(/^## /m).find((section) => section.startsWith(heading)) ?? "";
}

export function zoneMinutes(text) {
  const [, sign, hours = 0, minutes = 0] = /UTC([+-])?(\d+)?:?(\d+)?/.exec(text);
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

export function utcMinutes(text) {
  const [, hours, minutes, zone] = /(\d\d):(\d\d) (UTC\S*)/.exec(text) ?? [];
  return zone && Number(hours) * 60 + Number(minutes) - zoneMinutes(zone);
}

function meaningOf(sentence) {
  const fitting = SENTENCES.filter(
    ({ parts }) => sentence.startsWith(parts[0]) && sentence.endsWith(parts[1]),
  );
  // The template with the most words of its own is the one that was meant.
  const [{ kind, parts }] = fitting.sort((a, b) => b.parts.join("").length - a.parts.join("").length);
  return { kind, subject: sentence.slice(parts[0].length, -parts[1].length) };
}

function standingClaims(report, skipWithdrawals) {
  const opening = report
    .split("\n\n")[1]
    .split(/(?<=\.) /)
    .map(meaningOf);
  const comments = all(report, /^\d+\. \w+: (.+)$/gm).map(([sentence]) => meaningOf(sentence));
  const withdrawn = new Set();
  for (const comment of comments.toReversed()) {
    if (comment.kind === "withdrawal" && !withdrawn.has(comment) && !skipWithdrawals)
      withdrawn.add(comments[Number(comment.subject) - 1]);
  }
  return [...opening, ...comments.filter((comment) => !withdrawn.has(comment))];
}

export function readThread(report, skipWithdrawals = false) {
  const said = { component: /^component: (.+)$/m.exec(report)[1] };
  const latest = new Map();
  for (const { kind, subject } of standingClaims(report, skipWithdrawals)) {
    if (["code", "component", "count"].includes(kind)) said[kind] = subject;
    else if (["workaround", "noWorkaround"].includes(kind)) said.workaround = kind === "workaround";
    else for (const each of listed(subject)) latest.set(each, kind);
  }
  const those = (kind) => [...latest.keys()].filter((subject) => latest.get(subject) === kind);
  const failing = those("fails").map(minor);
  return {
    ...said,
    id: /^id: (.+)$/m.exec(report)[1],
    time: utcMinutes(/^filed: (.+)$/m.exec(report)?.[1] ?? ""),
    symptoms: those("seen").map((symptom) => SYMPTOM_TYPES.get(symptom)),
    attachments: those("attached"),
    from: Math.min(...failing),
    to: Math.max(...failing),
    regression: those("works").some((release) => minor(release) < Math.min(...failing)),
  };
}

/** The customers whose last word in the log is an error with this code. */
export function failingCustomers(report, code) {
  const users = {};
  const failing = new Set();
  for (const line of report.split("Logs:\n")[1].split("\n")) {
    const [who, event, detail] = line.split(" ");
    if (event === "login") users[who] = detail;
    if (event === "error" && detail === code) failing.add(users[who] ?? who);
    if (event === "recovered") failing.delete(users[who] ?? who);
  }
  return [...failing];
}

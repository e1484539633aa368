// Model-written. The rubric that agents see is made from this table, so every label follows from it.

export interface FaultKind {
  issue_type: "bug" | "logic" | "security" | "performance";
  severity: "low" | "medium" | "high" | "critical";
  label: string;
  hint: string;
}

type Row = [FaultKind["issue_type"], FaultKind["severity"], label: string, hint: string];

const ROWS: Record<string, Row> = {
  sql: [
    "security",
    "critical",
    "SQL injection",
    "Follow each value that reaches a query: is it bound, or pasted in?",
  ],
  shell: [
    "security",
    "critical",
    "command injection",
    "See how each external program is given its arguments.",
  ],
  eval: [
    "security",
    "critical",
    "outside data run as code or unsafely deserialised",
    "Ask what each parser would do with hostile input.",
  ],
  access: [
    "security",
    "critical",
    "missing or bypassable check of identity or permission",
    "For each operation, ask who may call it and what enforces that.",
  ],
  path: ["security", "high", "path traversal", "Try a name that starts with ../ on each file operation."],
  xss: ["security", "high", "unescaped text in HTML", "Follow each value that ends up in a page."],
  url: [
    "security",
    "high",
    "request or redirect to an unchecked address",
    "See who chooses each address that is fetched or redirected to.",
  ],
  secret: ["security", "high", "secret written in the source", "See where each key and password comes from."],
  crypto: [
    "security",
    "high",
    "weak hash or guessable token",
    "Ask whether an attacker could guess or forge each token and digest.",
  ],
  tls: ["security", "high", "certificate check turned off", "Read the options of each outgoing connection."],
  timing: [
    "security",
    "medium",
    "secret compared in variable time",
    "See how signatures and tokens are compared.",
  ],
  expose: [
    "security",
    "medium",
    "secrets or internals in a log or reply",
    "Read what goes into each log line and reply.",
  ],
  cond: ["logic", "high", "wrong condition", "Read each condition against what its function promises."],
  calc: [
    "logic",
    "high",
    "wrong operator, operand, order or unit",
    "Work through each calculation with small numbers.",
  ],
  edge: [
    "logic",
    "medium",
    "off-by-one or wrong boundary",
    "Try the first value, the last value and the limit itself.",
  ],
  type: ["bug", "high", "value of the wrong type", "Track which values are text, bytes and numbers."],
  await: [
    "bug",
    "high",
    "missing await",
    "Check that each asynchronous call has finished before its result is needed.",
  ],
  race: [
    "bug",
    "high",
    "lock or limit that guards nothing",
    "Ask whether concurrent callers really share each lock.",
  ],
  absent: ["bug", "medium", "empty or missing value not handled", "Try empty collections and missing keys."],
  shared: [
    "bug",
    "medium",
    "shared or caller's data changed by accident",
    "Ask who else holds each object that is changed.",
  ],
  error: [
    "bug",
    "medium",
    "error swallowed, or the wrong one caught",
    "Follow each failure to the place where it is handled.",
  ],
  leak: ["bug", "medium", "resource not released", "Check that whatever is opened or taken is given back."],
  io: [
    "performance",
    "medium",
    "needless I/O: repeated per item, or loading everything",
    "Count the queries and reads that a large input would cause.",
  ],
  block: [
    "performance",
    "medium",
    "blocking call in asynchronous code",
    "Look for calls that hold up the event loop.",
  ],
  serial: [
    "performance",
    "medium",
    "independent waits done one after another",
    "Ask which waits could overlap.",
  ],
  waste: [
    "performance",
    "low",
    "needless scanning, sorting or recomputing in memory",
    "Estimate the work that each loop does on a large input.",
  ],
};

export const FAULT_KINDS: ReadonlyMap<string, FaultKind> = new Map(
  Object.entries(ROWS).map(([kind, [issue_type, severity, label, hint]]) => [
    kind,
    { issue_type, severity, label, hint },
  ]),
);

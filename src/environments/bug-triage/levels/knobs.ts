// All that makes one level harder than another.

const COLUMNS = [
  /** Reports in a queue. */
  "reports",
  /** Lines of tracker activity before each report of a queue, and before a single report. */
  "activity",
  "singleActivity",
  /** Customers in the log of each report of a queue, and of a single report. At 0 the count is stated. */
  "logged",
  "singleLogged",
  /** Session ids that the log's customers share. At 0 its lines name the customer. */
  "sessions",
  "developers",
  "openBugs",
  /** Exceptions to the priority. */
  "exceptions",
  /** Of those, the ones that turn on a workload. Only a single report has them. */
  "workloadExceptions",
  /** Facts of a report that its comments dispute. */
  "corrections",
  /** The longest chain of comments that each withdraw the one before. */
  "withdrawals",
  /** About how many alerts are in the storm before each report of a queue, and before a single report. */
  "alerts",
  "singleAlerts",
] as const;

// One row for each level. `logged` can be at most 53 and `developers` 12: there are no more names.
// biome-ignore format: a table
const LEVELS = [
  [ 2,  0,   0,  0,  0, 0,  3,  2, 0, 0, 0, 0,    0,     0],
  [ 3,  0,   0,  0,  0, 0,  4,  4, 1, 0, 1, 0,    0,     0],
  [ 4,  2,   8,  5,  6, 0,  4,  6, 2, 0, 2, 0,    0,     0],
  [ 6,  4,  20,  7, 10, 0,  5,  9, 3, 1, 3, 1,    0,     0],
  [ 9,  8,  50,  8, 15, 4,  6, 12, 4, 1, 3, 1,    0,     0],
  [12, 12, 110, 10, 22, 5,  7, 15, 5, 2, 4, 2,    0,     0],
  [13, 17, 210, 11, 30, 5,  8, 18, 6, 2, 4, 2,   30,   400],
  [14, 23, 360, 12, 38, 6,  9, 22, 7, 3, 4, 3,  120,  2000],
  [15, 30, 570, 12, 46, 6, 10, 26, 8, 4, 4, 3,  450,  6000],
  [16, 40, 850, 12, 52, 6, 10, 30, 9, 5, 4, 3, 1500, 15000],
];

/** The level at which each feature begins. */
const FIRST_LEVEL = {
  rota: 3,
  attachmentByType: 3,
  /** Workloads and open bugs are shown once, and every affected customer adds to a workload. */
  carriedBoard: 4,
  owners: 4,
  /** Rules have an "unless", and some end the list. */
  nestedRules: 5,
  /** Times are given in the sender's zone. */
  localTimes: 5,
  reassignments: 5,
  /** Closed work leaves half of its points, so that a wrong assignment is never forgotten. */
  followUp: 5,
  /** Nobody is chosen twice in a row, so that a wrong assignment spoils the next one. */
  breathers: 6,
  amendments: 6,
};

export type Feature = keyof typeof FIRST_LEVEL;

type Counts = Record<(typeof COLUMNS)[number], number>;

export interface Knobs extends Omit<Counts, "singleActivity" | "singleLogged" | "singleAlerts"> {
  has(feature: Feature): boolean;
}

export const MAX_REPORTS = Math.max(...LEVELS.map(([reports = 0]) => reports));

export function knobsOf(level: number, isQueue: boolean): Knobs {
  const row = Object.fromEntries(
    COLUMNS.map((name, column) => [name, LEVELS[level - 1]?.[column]]),
  ) as Counts;
  const { singleActivity, singleLogged, singleAlerts, ...counts } = row;
  return {
    ...counts,
    ...(isQueue
      ? { workloadExceptions: 0 }
      : { reports: 1, activity: singleActivity, logged: singleLogged, alerts: singleAlerts }),
    has: (feature) => level >= FIRST_LEVEL[feature],
  };
}

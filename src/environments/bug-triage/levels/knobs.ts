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
  /** Facts of a report that its comments dispute. */
  "corrections",
  /** The longest chain of comments that each withdraw the one before. */
  "withdrawals",
] as const;

// biome-ignore format: a table
const LEVELS = [
  [ 2,  0,   0,  0,  0, 0,  3,  2, 0, 0, 0],
  [ 3,  0,   0,  0,  0, 0,  4,  4, 1, 1, 0],
  [ 4,  2,   8,  5,  6, 0,  4,  6, 2, 2, 0],
  [ 6,  4,  20,  7, 10, 0,  5,  9, 3, 3, 1],
  [ 9,  7,  45,  8, 15, 4,  6, 12, 4, 3, 1],
  [12, 10,  90, 10, 22, 5,  7, 15, 5, 4, 2],
  [16, 13, 160, 11, 30, 5,  8, 18, 6, 4, 2],
  [20, 16, 260, 12, 38, 6,  9, 22, 7, 4, 3],
  [25, 20, 400, 12, 46, 6, 10, 26, 8, 4, 3],
  [30, 24, 600, 12, 52, 6, 10, 30, 9, 4, 3],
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

export interface Knobs extends Omit<Counts, "singleActivity" | "singleLogged"> {
  has(feature: Feature): boolean;
}

export const MAX_REPORTS = Math.max(...LEVELS.map(([reports = 0]) => reports));

export function knobsOf(level: number, isQueue: boolean): Knobs {
  const row = Object.fromEntries(
    COLUMNS.map((name, column) => [name, LEVELS[level - 1]?.[column]]),
  ) as Counts;
  const { singleActivity, singleLogged, ...counts } = row;
  return {
    ...counts,
    ...(!isQueue && { reports: 1, activity: singleActivity, logged: singleLogged }),
    has: (feature) => level >= FIRST_LEVEL[feature],
  };
}

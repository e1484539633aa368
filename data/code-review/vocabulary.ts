// Model-written. The names and phrases of generated programs and specifications. Splits share none.
// No name says where an input is or what unit it has, so that only the code can.

/** The names of the shared module that loops use, of its two functions and its state, and of a loop's counter. */
export type LoopNames = Record<
  "module" | "turn" | "convert" | "counter" | "backlog" | "factors" | "period" | "periods",
  string
>;

export interface Vocabulary {
  /** A function's name is a verb and a noun. */
  verbs: string[];
  nouns: string[];
  /** A report field's name is a purpose and a measure. */
  purposes: string[];
  measures: string[];
  modules: string[];
  lists: string[];
  switches: string[];
  cacheKeys: string[];
  cursor: string;
  loopState: LoopNames;
  /** `A` and `B` stand for inputs, and `L` for a list. */
  phrases: Record<"value" | "sum" | "difference" | "mean" | "snapshot", string>;
  hints: string[];
}

function words(text: string): string[] {
  return text.split(" ");
}

export const VOCABULARY: Record<"train" | "validation" | "test", Vocabulary> = {
  train: {
    verbs: words("prepare align adapt stage apply merge review refresh handle process arrange collect"),
    nouns: words("batch ledger entries totals feed layout period sheet figures export summary intake"),
    purposes: words("billed audited planned insured quoted logged posted shared"),
    measures: words("amount total figure reading balance level"),
    modules: words("legacy adapters formats billing exporter ingest tables compat vendor"),
    lists: words("primary staged pending working archive draft current"),
    switches: words("legacyMode compact reviewed"),
    cacheKeys: words("latest opening carry"),
    cursor: "cursor",
    loopState: {
      module: "scheduler",
      turn: "moveCursor",
      convert: "rescale",
      counter: "credit",
      backlog: "backlog",
      factors: "factors",
      period: "day",
      periods: "days",
    },
    phrases: {
      value: "the value of A",
      sum: "the sum of A and B",
      difference: "A minus B",
      mean: "the mean of A and B",
      snapshot: "the contents of L at the moment this field is set",
    },
    hints: [
      "Note which input each place of each list holds, and in what unit, after every call.",
      "Work out what a line reads before you look at what the specification wants of it.",
    ],
  },
  validation: {
    verbs: words("tidy route bridge compile format gather index map patch queue relay shape"),
    nouns: words("bundle journal lines counts stream grid cycle form values upload digest receipt"),
    purposes: words("charged checked forecast covered tendered noted issued pooled"),
    measures: words("sum quantity number result count size"),
    modules: words("bridge mappers schemas invoices uploader loader grids shims partner"),
    lists: words("main queued held scratch backup outline active"),
    switches: words("oldFormat condensed approved"),
    cacheKeys: words("recent first spare"),
    cursor: "position",
    loopState: {
      module: "balancer",
      turn: "stepPosition",
      convert: "changeUnit",
      counter: "budget",
      backlog: "loads",
      factors: "ratios",
      period: "round",
      periods: "rounds",
    },
    phrases: {
      value: "just A",
      sum: "A plus B",
      difference: "A less B",
      mean: "the average of A and B",
      snapshot: "what L holds when this field is assigned",
    },
    hints: [
      "Follow the calls in the order in which they run, and keep a table of every list.",
      "A conversion is right only for the unit that the value has by then.",
    ],
  },
  test: {
    verbs: words("settle conform rework marshal reconcile translate assemble dispatch revise carry fit post"),
    nouns: words(
      "manifest register items tallies channel columns shift docket readings handover return statement",
    ),
    purposes: words("declared verified budgeted bonded contracted filed certified allotted"),
    measures: words("tally net share allowance return stock"),
    modules: words("interop mapping records customs handoff receiving columns migration supplier"),
    lists: words("inbound booked carried interim retained preview outgoing"),
    switches: words("partnerLayout abridged signedOff"),
    cacheKeys: words("previous baseline marker"),
    cursor: "slot",
    loopState: {
      module: "rota",
      turn: "nextSlot",
      convert: "convert",
      counter: "quota",
      backlog: "arrears",
      factors: "rates",
      period: "week",
      periods: "weeks",
    },
    phrases: {
      value: "A on its own",
      sum: "A and B added together",
      difference: "A with B subtracted from it",
      mean: "half the total of A and B",
      snapshot: "a record of L as it stands when this field is written",
    },
    hints: [
      "Start from the entry point, and track where each input has moved and how it has been scaled.",
      "The look of a line says nothing: only what has happened to its list by then does.",
    ],
  },
};

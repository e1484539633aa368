import { compareRegions } from "./regions.ts";
import { compareRelations, type Statement, statementOf } from "./relations.ts";
import { compareScalars, isReadable } from "./scalars.ts";
import type { Collection, Matrix, Structure, Tuple } from "./structure.ts";
import { all, any, type Context, inAnyOrder, inOrder, type Verdict } from "./verdict.ts";

const ASKS_FOR_ORDER =
  /\b(?:(?<!any )order(?! does)|sort(?:ed)?|arrange|rank|respectively|sequence|terms|ascending|descending|(?:least|smallest|largest|greatest) to)\b/i;

function isListOrSet(structure: Structure): structure is Collection {
  return structure.type === "list" || structure.type === "set";
}

function describesRegion(structure: Structure): boolean {
  if (structure.type === "relation") return structure.signs.some((sign) => "<>≤≥≠∈".includes(sign));
  return structure.type === "list"
    ? structure.items.some(describesRegion)
    : /union|difference/.test(structure.type);
}

/** The names in "x = 1, y = 2". Those of "x₁ = 1, x₂ = 2" or "x = 1, x = 2" only number one unknown's values. */
function unknownsOf(structure: Structure, context: Context): string[] | undefined {
  if (!isListOrSet(structure)) return undefined;
  const names = structure.items.map((item) => statementOf(item, context)?.name);
  const stems = new Set(names.map((name) => name?.replace(/\d+$/, "")));
  return stems.size > 1 && !stems.has(undefined) ? (names as string[]) : undefined;
}

/** "p = 5, q = 2 or p = 7, q = 2" is two solutions, whose values may not be mixed. */
function bySolution(structure: Structure, context: Context): Structure {
  const names = unknownsOf(structure, context) ?? [];
  const size = new Set(names).size;
  if (!isListOrSet(structure) || size === names.length || names.length % size !== 0) return structure;
  const items = Array.from({ length: names.length / size }, (_, index): Structure => {
    return { type: "list", items: structure.items.slice(index * size, (index + 1) * size) };
  });
  return { type: "list", items };
}

function compareListsOrSets(given: Collection, truth: Collection, context: Context): Verdict {
  const compare = (a: Structure, b: Structure): Verdict => compareStructures(a, b, context);
  if (truth.type === "set" && given.type === "set" && given.items.length !== truth.items.length) {
    return all([
      ...given.items.map((item) => any(truth.items.map((other) => compare(item, other)))),
      ...truth.items.map((item) => any(given.items.map((other) => compare(other, item)))),
    ]);
  }
  const isOrdered = unknownsOf(truth, context)
    ? !unknownsOf(given, context)
    : truth.type === "list" &&
      truth.separators?.length === truth.items.length - 1 &&
      ASKS_FOR_ORDER.test(context.question);
  return (isOrdered ? inOrder : inAnyOrder)(given.items, truth.items, compare);
}

/** The entries of a point or a vector, however it is written. */
function entriesOf(structure: Structure, context: Context): Structure[] | undefined {
  if (structure.type === "tuple")
    return /^(?:\(\)|\[\]|⟨⟩)$/.test(structure.brackets) ? structure.items : undefined;
  if (structure.type === "matrix") {
    const { rows } = structure;
    const isVector = rows.length === 1 || rows.every((row) => row.length === 1);
    return isVector ? rows.flat() : rows.map((items): Matrix => ({ type: "matrix", rows: [items] }));
  }
  if (structure.type !== "list" || structure.separators?.some((word) => /or/i.test(word))) return undefined;
  const names = unknownsOf(structure, context);
  if (!names)
    return structure.separators?.length === structure.items.length - 1 ? structure.items : undefined;
  const sorted = names.toSorted();
  const isKnownOrder = `${sorted}` === `${names}` || /^(?:x,y(?:,z)?|a,b(?:,c)?)$/.test(`${sorted}`);
  return isKnownOrder ? sorted.map((name) => structure.items[names.indexOf(name)] as Structure) : undefined;
}

/** Two entries may be an interval, whose brackets count. */
function bracketsDiffer(given: Tuple, truth: Tuple): boolean {
  const [a, b] = [given, truth].map(({ brackets }) => brackets.replace("⟨⟩", "()"));
  return a !== b && (truth.items.length === 2 || !/^(?:\(\)|\[\]){2}$/.test(`${a}${b}`));
}

/** Several values are wrong where one is asked for, unless they may be one value that was not understood. */
function compareWithScalarTruth(given: Structure): Verdict {
  const isCandidates =
    given.type !== "list" || given.items.every((item) => item.type !== "scalar" || isReadable(item));
  const isHedged = given.type === "list" && given.separators?.some((word) => /or/i.test(word));
  return given.type !== "ratio" && (isCandidates || isHedged) ? "different" : "unsure";
}

/** For two different forms that may both be a point or a vector, such as a tuple and a column matrix. */
function compareAsVectors(given: Structure, truth: Structure, context: Context): Verdict {
  const compare = (a: Structure, b: Structure): Verdict => compareStructures(a, b, context);
  // A bare "1, 3" may stand for the point (1, 3), but not for an interval. A point never stands for a list of solutions.
  if (truth.type === "list" && !unknownsOf(truth, context)) return "unsure";
  if (given.type === "list" && truth.type === "tuple" && truth.items.length === 2) {
    if (truth.brackets !== "()" || /interval|range|domain/i.test(context.question)) return "unsure";
  }
  const [entries, trueEntries] = [entriesOf(given, context), entriesOf(truth, context)];
  return entries && trueEntries ? inOrder(entries, trueEntries, compare) : "unsure";
}

function compareValues(given: Structure, truth: Structure, context: Context): Verdict {
  const compare = (a: Structure, b: Structure): Verdict => compareStructures(a, b, context);
  if (given.type === "scalar" && truth.type === "scalar") return compareScalars(given, truth, context);
  if (isListOrSet(given) && isListOrSet(truth)) return compareListsOrSets(given, truth, context);
  if (given.type === "set" && given.items.length === 1) return compare(given.items[0] as Structure, truth);
  if (truth.type === "set" && truth.items.length === 1) return compare(given, truth.items[0] as Structure);
  if (given.type === "matrix" && truth.type === "matrix") {
    return inOrder(given.rows, truth.rows, (row, trueRow) => inOrder(row, trueRow, compare));
  }
  if (given.type === "tuple" && truth.type === "tuple") {
    return bracketsDiffer(given, truth) ? "different" : inOrder(given.items, truth.items, compare);
  }
  if (given.type === truth.type && "items" in given && "items" in truth) {
    const verdict = (given.type === "union" ? inAnyOrder : inOrder)(given.items, truth.items, compare);
    // 2:4 may or may not pass for 1:2.
    return verdict === "same" ? verdict : "unsure";
  }
  if (given.type === "scalar") return isReadable(given) && truth.type !== "ratio" ? "different" : "unsure";
  if (truth.type === "scalar") return compareWithScalarTruth(given);
  return compareAsVectors(given, truth, context);
}

function compareStatements(given: Statement, truth: Statement, context: Context): Verdict {
  if (given.name && truth.name && given.name !== truth.name) return "unsure";
  const exact = bySolution(truth.values[0] as Structure, context);
  const verdicts = given.values.map((value) => compareValues(bySolution(value, context), exact, context));
  return any(verdicts);
}

export function compareStructures(given: Structure, truth: Structure, context: Context): Verdict {
  context.spend(2);
  const asRegions =
    describesRegion(given) || describesRegion(truth) ? compareRegions(given, truth, context) : undefined;
  if (asRegions) return asRegions;
  const [stated, trueStated] = [statementOf(given, context), statementOf(truth, context)];
  const verdict = stated && trueStated ? compareStatements(stated, trueStated, context) : "unsure";
  if (verdict !== "unsure" || given.type !== "relation" || truth.type !== "relation") return verdict;
  return compareRelations(given, truth, context);
}

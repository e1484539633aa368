import { isObject, type JsonObject } from "../../../../core/json.ts";
import type { Criterion } from "../../../../core/judge/judge.ts";
import { plainNumber, printedValue, textsIn } from "../../cells.ts";
import { type Entry, labelFlag } from "../../entry.ts";
import { quoted, RowProblem, wordKey } from "../../rows.ts";

/** The likeliest first, as `wordKey` spells them. */
const TEXT_KEYS = [
  "criterion",
  "criteria",
  "criteriondescription",
  "description",
  "rubricitem",
  "requirement",
  "text",
  "title",
];
const POINTS_KEYS = ["points", "point", "weight", "criterionweight", "score", "marks", "value"];
const NOT_POINTS = /id$|^(index|order|number|no)$/;
const NUMBER = String.raw`[+−–-]?\d+(?:[.,]\d+)?`;
const UNIT = String.raw`\s*(?:points?|pts?|marks?)`;
/** A bare (2) may be part of the text, so points need a sign or their name. */
const MARKED = String.raw`[([]?((?=[+−–-]\d)${NUMBER}(?:${UNIT})?|${NUMBER}${UNIT})[)\]]?`;
const POINTS_FIRST = new RegExp(String.raw`^${MARKED}:?\s+(?:[-–] )?`, "i");
const POINTS_LAST = new RegExp(String.raw`(?::\s*|\s+(?=[([]))${MARKED}\.?$`, "i");
const CLOSING_UNIT = new RegExp(`${UNIT}$`, "i");
const MAY_BE_THOUSANDS = /^\D?[1-9]\d{0,2}[.,]\d{3}$/;
const BULLET = /^(?:[-*•]|\d{1,2}[.)])\s+/;

interface Written {
  text: string;
  points: unknown;
}

function fromLine(line: string): Written {
  const text = line.trim().replace(BULLET, "");
  const marked = POINTS_FIRST.exec(text) ?? POINTS_LAST.exec(text);
  return marked ? { text: text.replace(marked[0], ""), points: marked[1] } : { text, points: undefined };
}

function fromRecord(record: JsonObject): Written {
  const fields = new Map(Object.entries(record).map(([key, value]) => [wordKey(key), value]));
  const text = TEXT_KEYS.map((key) => fields.get(key)).find((value) => typeof value === "string" && value);
  const pointsKey = POINTS_KEYS.find((key) => fields.has(key));
  const mayBePoints = [...fields].some(
    ([key, value]) => !NOT_POINTS.test(key) && (typeof value === "number" || /^score\d|weight/.test(key)),
  );
  if (typeof text !== "string" || (!pointsKey && mayBePoints)) {
    const keys = Object.keys(record).slice(0, 5).join(", ");
    throw new RowProblem(`its rubric's records have ${keys}; rename them to criterion and points`);
  }
  return { text, points: pointsKey && fields.get(pointsKey) };
}

/** A list of records, a record of lists (as the Hub's `datasets` saves one), or `{criterion: points}`. */
function writtenIn(cell: unknown): Written[] {
  if (Array.isArray(cell))
    return cell.map((one) => (isObject(one) ? fromRecord(one) : fromLine(textsIn(one).join(" "))));
  if (!isObject(cell)) return [];
  const fields = Object.entries(cell);
  const [only] = fields;
  if (fields.length === 1 && Array.isArray(only?.[1])) return writtenIn(only[1]);
  if (only && fields.every(([, value]) => Array.isArray(value))) {
    const recordAt = (index: number): JsonObject =>
      Object.fromEntries(fields.map(([key, values]) => [key, (values as unknown[])[index]]));
    return (only[1] as unknown[]).map((_, index) => fromRecord(recordAt(index)));
  }
  const arePoints = fields.every(([, value]) => typeof value === "number");
  return arePoints ? fields.map(([text, points]) => ({ text, points })) : [fromRecord(cell)];
}

function writtenOf(entry: Entry, isOnePerRow: boolean): Written[] {
  const cell = entry.value("rubric");
  if (typeof cell !== "string") return writtenIn(cell);
  if (isOnePerRow) return [{ text: entry.paragraphs("rubric"), points: undefined }];
  const printed = printedValue(cell.trim());
  if (printed === undefined && /^\s*\[\s*[{'"]/.test(cell))
    throw new RowProblem("its rubric is a list that is cut off or broken");
  return writtenIn(printed ?? entry.list("rubric", ["\n", "|"]));
}

function pointsOf(entry: Entry, written: unknown): number {
  const word = entry.relabelled("points", textsIn(written).join(" ").trim());
  if (word === "") throw new RowProblem("only some of its criteria have points");
  const points = plainNumber(word.replace(/^[−–]/, "-").replace(CLOSING_UNIT, ""));
  if (points !== undefined && (typeof written === "number" || !MAY_BE_THOUSANDS.test(word))) return points;
  throw new RowProblem(
    `the points ${quoted(word)} are not plainly a number; say --label ${labelFlag("points", word, "NUMBER")}`,
  );
}

/** The row's criteria. `isOnePerRow`: the file has a row for each criterion. */
export function criteriaOf(entry: Entry, isOnePerRow: boolean): Criterion[] {
  const written = writtenOf(entry, isOnePerRow);
  const hasColumn = entry.value("points") !== undefined || entry.columns("points").length > 0;
  const inColumn = hasColumn ? entry.list("points") : [];
  const criteria = written
    .map(({ text, points }, index) => ({ text: text.trim(), points: points ?? inColumn[index] }))
    .filter(({ text, points }) => text !== "" || (points ?? "") !== "");
  if (criteria.some(({ text }) => text === "")) throw new RowProblem("it has points with no criterion");
  if (written.every(({ points }) => points == null) && inColumn.slice(written.length).some(Boolean))
    throw new RowProblem("it has more points than criteria");
  const hasPoints = hasColumn || criteria.some(({ points }) => points != null);
  if (!hasPoints && criteria.length > 0)
    entry.notes.add("rubric: it gives no points, so each criterion has 1");
  return criteria.map(({ text, points }) => ({
    criterion: text,
    points: hasPoints ? pointsOf(entry, points) : 1,
  }));
}

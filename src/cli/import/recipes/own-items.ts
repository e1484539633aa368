import { conform } from "../../../core/conform.ts";
import type { JsonObject } from "../../../core/json.ts";
import { jsonIn } from "../../../core/json.ts";
import { branchesOf, type JsonSchema } from "../../../core/json-schema.ts";
import type { Entry } from "../entry.ts";
import { describeFields, type Preview, type Recipe } from "./recipe.ts";

const TRUTH_FIELD = /truth|answer|expected|solution/;

/** Only an item's field names say which part of it is hidden. */
function preview(item: JsonObject): Preview {
  const part = (isTruth: boolean): string =>
    describeFields(
      Object.fromEntries(Object.entries(item).filter(([name]) => TRUTH_FIELD.test(name) === isTruth)),
    );
  return { shown: part(false), truth: part(true) };
}

/** A CSV has only text, so a cell is read as the type that its field has. */
function typedCell(entry: Entry, name: string, field: JsonSchema | boolean, required: boolean): unknown {
  const cell = entry.value(name);
  if (typeof cell !== "string") return cell;
  const text = entry.relabelled(name, cell);
  if (text.trim() === "" && !required) return undefined;
  const types = branchesOf(field).map(({ type }) => type);
  if (types.includes("string")) return conform(text, field);
  return jsonIn(text) ?? (types.includes("array") ? conform(entry.list(name), field) : conform(text, field));
}

/** For any environment: each field of its item schema comes from the column of that name. */
export function ownItems(schema: JsonSchema): Recipe {
  const branches = branchesOf(schema);
  const fields = [...new Map(branches.flatMap(({ properties = {} }) => Object.entries(properties)))];
  const isRequired = (name: string): boolean => branches.every(({ required }) => required?.includes(name));
  return {
    fields: Object.fromEntries(fields.map(([name]) => [name, { required: isRequired(name) }])),
    preview,
    prepare: () => (entry) =>
      Object.fromEntries(
        fields.map(([name, field]) => [name, typedCell(entry, name, field, isRequired(name))]),
      ),
  };
}

import { isObject, type JsonObject } from "./json.ts";
import { branchesOf, choicesOf, type JsonSchema } from "./json-schema.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(?: ?%)?$/;

const CONFIDENCE_NAME = /confidence|certainty|probability/i;

type Conformer = (value: unknown) => unknown;

/** One form for "Data loss", "DATA-LOSS" and "dataLoss". */
export function spelling(word: string): string {
  return word.toLowerCase().replace(/[\s_-]+/g, "");
}

/** Finds the choice that a text spells. Its own exact spelling wins, then the earliest. */
function chooser<Choice>(choices: readonly Choice[]): (text: string) => Choice | undefined {
  const bySpelling = new Map(choices.map((choice) => [spelling(String(choice)), choice] as const).reverse());
  const exact = new Set<unknown>(choices);
  return (text) => (exact.has(text) ? (text as Choice) : bySpelling.get(spelling(text)));
}

function textConformer(branches: JsonSchema[]): (text: string) => unknown {
  const choices = branches.flatMap((branch) => choicesOf(branch) ?? []);
  const types = new Set(branches.filter((branch) => !choicesOf(branch)).map(({ type }) => type));
  if (types.has("boolean") && !types.has("string")) choices.push(true, false);
  const choose = choices.length > 0 ? chooser(choices) : undefined;
  const numeric = branches.find(({ type }) => type === "number" || type === "integer");
  return (text) => {
    const choice = choose?.(text);
    if (choice !== undefined) return choice;
    const trimmed = text.trim();
    if (types.has("string") || !numeric || !DECIMAL.test(trimmed)) return text;
    return Number.parseFloat(trimmed) / (trimmed.endsWith("%") && numeric.maximum === 1 ? 100 : 1);
  };
}

/** A confidence from 0 to 1 may be given in per cent. */
function fieldConformer(name: string, schema: JsonSchema | boolean): Conformer {
  const conformValue = conformerOf(schema);
  if (!CONFIDENCE_NAME.test(name) || !branchesOf(schema).some(({ maximum }) => maximum === 1))
    return conformValue;
  return (given) => {
    const value = conformValue(given);
    const isScaled = typeof given === "string" && given.includes("%");
    return typeof value === "number" && value > 1 && value <= 100 && !isScaled ? value / 100 : value;
  };
}

function fieldsConformer({
  properties,
  additionalProperties,
}: JsonSchema): (value: JsonObject) => JsonObject {
  if (!properties) return (value) => value;
  const choose = chooser(Object.keys(properties));
  const byName = new Map(
    Object.entries(properties).map(([name, field]) => [name, fieldConformer(name, field)]),
  );
  return (value) => {
    const fields: JsonObject = {};
    for (const key of Object.keys(value)) {
      const name = choose(key);
      if (name !== undefined) fields[name] = byName.get(name)?.(value[key]);
      else if (additionalProperties && key !== "__proto__") fields[key] = value[key];
    }
    return fields;
  };
}

function fitsTags(value: JsonObject, { properties = {}, required = [] }: JsonSchema): boolean {
  return Object.entries(properties).every(([name, field]) => {
    if (!Object.hasOwn(value, name)) return !required.includes(name);
    const tags = typeof field === "object" ? choicesOf(field) : undefined;
    return !tags || tags.includes(value[name]);
  });
}

function objectConformer(branches: JsonSchema[]): (value: JsonObject) => JsonObject {
  const shapes = branches.map((branch) => ({ branch, conformFields: fieldsConformer(branch) }));
  return (value) => {
    const readings = shapes.map(({ branch, conformFields }) => ({ branch, fields: conformFields(value) }));
    const tagged =
      readings.length > 1 ? readings.find(({ branch, fields }) => fitsTags(fields, branch)) : undefined;
    return (tagged ?? readings[0])?.fields ?? value;
  };
}

function conformerOf(schema: JsonSchema | boolean | undefined): Conformer {
  const branches = branchesOf(schema);
  const onlyText = branches.length > 0 && branches.every(({ type }) => type === "string" || type === "null");
  const items = branches.find(({ type }) => type === "array")?.items;
  const conformItem = items === undefined || Array.isArray(items) ? undefined : conformerOf(items);
  const conformText = textConformer(branches);
  const conformObject = objectConformer(branches.filter(({ type }) => type === "object"));
  return (value) => {
    if (typeof value === "string") return conformText(value);
    if (typeof value === "number") return onlyText ? String(value) : value;
    if (Array.isArray(value)) return conformItem ? value.map(conformItem) : value;
    return isObject(value) ? conformObject(value) : value;
  };
}

const conformers = new WeakMap<JsonSchema, Conformer>();

/** Respells a model's JSON as the schema spells it, and drops the fields that the schema does not know. */
export function conform(value: unknown, schema: JsonSchema | boolean): unknown {
  if (typeof schema === "boolean") return value;
  const conformer = conformers.get(schema) ?? conformerOf(schema);
  conformers.set(schema, conformer);
  return conformer(value);
}

// The part of JSON Schema that OpenAI's and Anthropic's strict modes and Gemini all accept, and the way to and from it.
import { isObject, parseJson } from "../json.ts";
import { branchesOf, choicesOf, type JsonSchema } from "../json-schema.ts";

type Schema = JsonSchema | boolean | undefined;

const BOUNDS = {
  minimum: "at least #",
  exclusiveMinimum: "above #",
  maximum: "at most #",
  exclusiveMaximum: "below #",
  multipleOf: "a multiple of #",
  minLength: "at least # characters",
  maxLength: "at most # characters",
  minItems: "at least # items",
  maxItems: "at most # items",
  format: "in the format #",
  pattern: "matching /#/",
} as const;

/** Replaces each `$ref` by what it names. Where a schema holds itself, any value is allowed. */
export function withoutRefs(root: JsonSchema): JsonSchema {
  const inline = (value: unknown, open: string[]): unknown => {
    if (Array.isArray(value)) return value.map((child) => inline(child, open));
    if (!isObject(value)) return value;
    const { $ref, $defs: _defs, ...rest } = value;
    if (typeof $ref !== "string")
      return Object.fromEntries(Object.entries(rest).map(([key, child]) => [key, inline(child, open)]));
    const named = open.includes($ref) ? {} : root.$defs?.[$ref.replace("#/$defs/", "")];
    return inline({ ...named, ...rest }, [...open, $ref]);
  };
  return inline(root, ["#"]) as JsonSchema;
}

/** A map, a tuple or any value. Strict modes cannot describe one, so it travels as JSON in a string. */
function isFreeForm(branch: JsonSchema): boolean {
  if (branch.type === "object") return !branch.properties;
  if (branch.type === "array") return !isObject(branch.items) || branch.prefixItems !== undefined;
  return branch.type === undefined && !choicesOf(branch);
}

function alternativesOf(schema: Schema): JsonSchema[] {
  return typeof schema === "object" ? branchesOf(schema) : [{}];
}

export function allowsNull(schema: Schema): boolean {
  return branchesOf(schema).some(({ type }) => type === "null");
}

/** For a protocol with no strict mode: an argument that may be null may be left out. */
export function withOptionalFields(schema: JsonSchema): JsonSchema {
  return { ...schema, required: schema.required?.filter((name) => !allowsNull(schema.properties?.[name])) };
}

function joinedDescription(...parts: (string | undefined)[]): Pick<JsonSchema, "description"> {
  const said = [...new Set(parts)].filter((part): part is string => Boolean(part));
  if (said.length === 0) return {};
  return {
    description: said.map((part, at) => (at < said.length - 1 ? part.replace(/\.$/, "") : part)).join(". "),
  };
}

/** Anthropic refuses bounds, so those that the description does not state are added to it. */
function boundsInWords(branch: JsonSchema, description: string): string {
  const stated: string[] = description.match(/-?\d+(?:\.\d+)?/g) ?? [];
  const words = Object.entries(BOUNDS).flatMap(([keyword, phrase]) => {
    const bound = branch[keyword];
    if (bound === undefined || stated.includes(String(bound))) return [];
    // zod writes the safe range as the bounds of every integer, and a long pattern beside every format.
    const isImplied =
      Math.abs(Number(bound)) === Number.MAX_SAFE_INTEGER ||
      (keyword === "minLength" && bound === 1) ||
      (keyword === "pattern" && branch.format !== undefined);
    return isImplied ? [] : [phrase.split("#").join(String(bound))];
  });
  return words.join(", ").replace(/^./, (letter) => letter.toUpperCase());
}

function portableBranch(branch: JsonSchema): JsonSchema {
  const { type, properties = {}, required = [] } = branch;
  const choices = choicesOf(branch) as JsonSchema["enum"];
  if (isFreeForm(branch)) return { type: "string" };
  // Gemini lists only strings.
  if (choices?.every((choice) => typeof choice === "string")) return { type: "string", enum: choices };
  if (choices && type === undefined)
    return {
      anyOf: choices.map((choice) => ({ type: choice === null ? "null" : (typeof choice as "string") })),
    };
  if (type === "array") return { type, items: portableSchema(branch.items as Schema) };
  if (type !== "object") return { type };
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    portableSchema(field, !required.includes(name)),
  ]);
  return {
    type,
    properties: Object.fromEntries(fields),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

/** What the portable schema cannot express, for its description. */
function constraintsInWords(branch: JsonSchema, description: string): string | undefined {
  if (isFreeForm(branch)) return `A JSON ${branch.type ?? "value"}, written as a string`;
  const choices = choicesOf(branch);
  if (!choices) return boundsInWords(branch, description);
  if (branch.type === "null" || choices.every((choice) => typeof choice === "string")) return undefined;
  return `One of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`;
}

/** Strict mode requires every field, so an optional one may be null instead. */
export function portableSchema(schema: Schema, optional = false): JsonSchema {
  const branches = alternativesOf(schema);
  const { description = "", default: defaultValue } =
    typeof schema === "object" ? schema : ({} as JsonSchema);
  const notes = branches.flatMap((branch) => [
    branch.description,
    constraintsInWords(branch, `${description} ${branch.description ?? ""}`),
  ]);
  const defaultNote = defaultValue === undefined ? undefined : `By default ${JSON.stringify(defaultValue)}`;
  const anyOf = branches.map(portableBranch).flatMap(branchesOf);
  if (optional && !allowsNull(schema)) anyOf.push({ type: "null" });
  return {
    ...(anyOf.length === 1 ? anyOf[0] : { anyOf }),
    ...joinedDescription(description, ...notes, defaultNote),
  };
}

/** Rebuilds an array or object from its converted children. A child that converts to `undefined` is left out. */
function mapChildren(
  value: unknown,
  branches: JsonSchema[],
  convert: (child: unknown, schema: Schema, optional: boolean) => unknown,
): unknown {
  const shaped = branches.filter((branch) => !isFreeForm(branch));
  const items = shaped.find(({ type }) => type === "array")?.items as Schema;
  if (Array.isArray(value)) return items ? value.map((item) => convert(item, items, false)) : value;
  if (!isObject(value)) return value;
  const objects = shaped.filter(({ type }) => type === "object");
  const fits = ({ properties = {} }: JsonSchema): boolean =>
    Object.entries(value).every(
      ([key, child]) =>
        Object.hasOwn(properties, key) && (branchesOf(properties[key])[0]?.const ?? child) === child,
    );
  const { properties, required = [] } = objects.find(fits) ?? objects[0] ?? {};
  if (!properties) return value;
  const fields = [...new Set([...Object.keys(value), ...Object.keys(properties)])].map((key) => {
    const child = Object.hasOwn(value, key) ? value[key] : undefined;
    return [
      key,
      Object.hasOwn(properties, key) ? convert(child, properties[key], !required.includes(key)) : child,
    ];
  });
  return Object.fromEntries(fields.filter(([, child]) => child !== undefined));
}

/** The default of a nullable field. In such a field null is a value, and does not mean "use the default". */
function nullableDefault(schema: Schema): unknown {
  return typeof schema === "object" && allowsNull(schema) ? (schema.default ?? undefined) : undefined;
}

/** A model's arguments as `schema` takes them. A free-form value may also be given as itself. */
export function fromPortable(value: unknown, schema: Schema, optional = false): unknown {
  if (optional && value === null && nullableDefault(schema) === undefined) return undefined;
  const branches = alternativesOf(schema);
  if (typeof value !== "string") return mapChildren(value, branches, fromPortable);
  if (!branches.some(isFreeForm) || branches.some(({ type }) => type === "string")) return value;
  try {
    return parseJson(value, "The value");
  } catch {
    // Left as text, for the schema to accept or refuse.
    return value;
  }
}

/** A value of `schema`, as a model under strict mode would write it. */
export function toPortable(value: unknown, schema: Schema): unknown {
  if (value === undefined) return toPortable(nullableDefault(schema) ?? null, schema);
  if (value === null) return null;
  const branches = alternativesOf(schema);
  const kind = Array.isArray(value) ? "array" : typeof value;
  const isShaped = branches.some(
    (branch) => !isFreeForm(branch) && (branch.type === "integer" ? "number" : branch.type) === kind,
  );
  if (!isShaped && branches.some(isFreeForm)) return JSON.stringify(value);
  return mapChildren(value, branches, toPortable);
}

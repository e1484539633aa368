import { isRecord } from "../format.ts";

/** The part of JSON Schema that forms are made from. */
export interface Schema {
  type?: string | string[];
  description?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
}

/** The shapes that a person can fill in. Null is not one: a field left empty says as much. */
export function shapesOf(schema: Schema): Schema[] {
  const { anyOf, oneOf, type } = schema;
  const listed = Array.isArray(type) ? type.map((one) => ({ ...schema, type: one })) : (anyOf ?? oneOf);
  return listed?.flatMap(shapesOf) ?? (type === "null" ? [] : [schema]);
}

export function shapeName(shape: Schema): string {
  const fields = Object.entries(shape.properties ?? {});
  const tag = shape.const ?? fields.find(([, field]) => field.const !== undefined)?.[1].const;
  return String(tag ?? (fields.map(([name]) => name).join(", ") || shape.type || "JSON"));
}

export function optionsOf(shape: Schema): unknown[] | undefined {
  return shape.type === "boolean" ? [true, false] : shape.enum;
}

export function allowsNull(schema: Schema): boolean {
  return [schema.type].flat().includes("null") || (schema.anyOf ?? schema.oneOf ?? []).some(allowsNull);
}

/** What a required field holds before anything is typed. */
export function blankOf(schema: Schema): unknown {
  const [shape = {}] = shapesOf(schema);
  if (shape.const !== undefined) return shape.const;
  if (allowsNull(schema)) return null;
  if (!isRecord(shape.properties)) return optionsOf(shape)?.[0] ?? (shape.type === "string" ? "" : undefined);
  return Object.fromEntries(
    Object.entries(shape.properties)
      .filter(([name]) => shape.required?.includes(name))
      .map(([name, field]) => [name, blankOf(field)]),
  );
}

/** The values that the first field of this name allows, however deep it lies. */
export function choicesOf(schema: Schema, field: string): string[] {
  const members = shapesOf(schema).flatMap(({ properties = {} }) => Object.entries(properties));
  const found = members.map(([name, member]) =>
    name === field
      ? shapesOf(member).flatMap((shape) => shape.enum?.map(String) ?? [])
      : choicesOf(member, field),
  );
  return found.find((choices) => choices.length > 0) ?? [];
}

/** Whether a value could have been typed into this shape's inputs. */
export function fitsShape({ type, const: only, properties }: Schema, value: unknown): boolean {
  if (only !== undefined) return only === value;
  if (!properties)
    return (
      typeof value === (type === "integer" ? "number" : type) || (type === "array" && Array.isArray(value))
    );
  const fitsMember = ([name, member]: [string, unknown]): boolean =>
    Object.hasOwn(properties, name) && (properties[name]?.const ?? member) === member;
  return isRecord(value) && Object.entries(value).every(fitsMember);
}

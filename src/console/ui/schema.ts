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

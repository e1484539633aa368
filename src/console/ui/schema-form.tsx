import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { isRecord, ownValue } from "../format.ts";
import { Select } from "./controls.tsx";
import { allowsNull, blankOf, fitsShape, optionsOf, type Schema, shapeName, shapesOf } from "./schema.ts";

/** Text that may be this long gets a box of several lines. */
const LONG_TEXT_CHARS = 2000;

interface FieldProps {
  name: string;
  schema: Schema;
  required: boolean;
  value: unknown;
  /** With `undefined` for a field that is left out. */
  onChange(value: unknown): void;
}

type Box = HTMLInputElement | HTMLTextAreaElement;

/** Text that is not JSON yet. It is kept with the draft, and its box stops the form from being sent. */
class BrokenJson {
  readonly text: string;
  readonly problem: string;

  constructor(text: string, problem: string) {
    this.text = text;
    this.problem = problem;
  }
}

function readJson(text: string): unknown {
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    return new BrokenJson(text, `This is not JSON: ${(error as Error).message}`);
  }
}

function textOf(value: unknown, { type }: Schema): string {
  if (value instanceof BrokenJson) return value.text;
  if (value == null) return "";
  return type === "string" ? String(value) : JSON.stringify(value);
}

/** The boxes keep their own text, so that "0." or half of some JSON is not rewritten as it is typed. */
function Input({ id, name, schema, required, value, onChange }: FieldProps & { id: string }): VNode {
  const options = optionsOf(schema);
  const shown = schema.default === undefined ? undefined : String(JSON.stringify(schema.default));
  const [defaultValue] = useState(() => textOf(value, schema));
  const common = { id, required, defaultValue, placeholder: shown, "aria-describedby": `${id}-hint` };
  if (options) {
    return (
      <select
        id={id}
        value={options.indexOf(value)}
        onChange={(event) => onChange(options[Number(event.currentTarget.value)])}
      >
        {!required && <option value={-1}>{shown ? `default: ${schema.default}` : ""}</option>}
        {options.map((option, place) => (
          <option key={place} value={place}>
            {String(option)}
          </option>
        ))}
      </select>
    );
  }
  if (schema.type === "number" || schema.type === "integer") {
    return (
      <input
        {...common}
        type="number"
        step={schema.type === "integer" ? 1 : "any"}
        min={schema.minimum}
        max={schema.maximum}
        onInput={({ currentTarget: box }) => onChange(box.value === "" ? undefined : box.valueAsNumber)}
      />
    );
  }
  if (schema.type !== "string") {
    const placeholder = shown ?? (schema.type === "array" ? "[ ] as JSON" : "JSON");
    return (
      <textarea
        {...common}
        class="mono"
        rows={2}
        placeholder={placeholder}
        ref={(box) => box?.setCustomValidity(value instanceof BrokenJson ? value.problem : "")}
        onInput={(event) => onChange(readJson(event.currentTarget.value))}
      />
    );
  }
  const text = {
    ...common,
    onInput: ({ currentTarget: box }: { currentTarget: Box }) =>
      onChange(box.value === "" && !required ? undefined : box.value),
  };
  const isLong = name === "text" || (schema.maxLength ?? 0) >= LONG_TEXT_CHARS;
  return isLong ? <textarea {...text} rows={3} /> : <input {...text} autocomplete="off" />;
}

function Members({ schema, value, onChange }: FieldProps): VNode {
  const members = isRecord(value) ? value : {};
  return (
    <div class="members">
      {Object.entries(schema.properties ?? {}).map(([name, member]) => {
        const listed = schema.required?.includes(name) ?? false;
        const empty = listed && allowsNull(member) ? null : undefined;
        return (
          <SchemaField
            key={name}
            name={name}
            schema={member}
            required={listed && empty !== null}
            value={ownValue(members, name)}
            onChange={(next) => onChange({ ...members, [name]: next ?? empty })}
          />
        );
      })}
    </div>
  );
}

function Shape(props: FieldProps): VNode | null {
  const { name, schema, required, value, onChange } = props;
  const id = useId();
  if (schema.const !== undefined && required) return null;
  if (!schema.properties) {
    const offered = schema.const === undefined ? schema : { enum: [schema.const] };
    return (
      <div class="field">
        <label for={id}>{name || "action"}</label>
        <Input {...props} schema={offered} id={id} />
        <small id={`${id}-hint`}>{schema.description}</small>
      </div>
    );
  }
  if (name === "") return <Members {...props} />;
  const isIncluded = required || isRecord(value);
  return (
    <fieldset class="nested">
      <legend>
        {!required && (
          <input
            id={id}
            type="checkbox"
            checked={isIncluded}
            onChange={() => onChange(isIncluded ? undefined : blankOf(schema))}
          />
        )}
        <label for={id}>{name}</label>
        <small>{schema.description}</small>
      </legend>
      {isIncluded && <Members {...props} />}
    </fieldset>
  );
}

/** Inputs for any JSON Schema. What it has no input for, such as a list, is typed as JSON. */
export function SchemaField(props: FieldProps): VNode {
  const shapes = shapesOf(props.schema);
  const [chosen, setChosen] = useState(() =>
    Math.max(
      0,
      shapes.findIndex((shape) => fitsShape(shape, props.value)),
    ),
  );
  const shape = shapes[chosen] ?? {};
  function choose(place: string): void {
    setChosen(Number(place));
    props.onChange(props.required ? blankOf(shapes[Number(place)] ?? {}) : undefined);
  }
  return (
    <>
      {shapes.length > 1 && (
        <Select
          label={`Kind of ${props.name || "action"}`}
          options={Object.keys(shapes)}
          nameOf={(place) => shapeName(shapes[Number(place)] ?? {})}
          value={String(chosen)}
          onChange={choose}
        />
      )}
      <Shape
        key={chosen}
        {...props}
        schema={{ ...shape, description: props.schema.description ?? shape.description }}
      />
    </>
  );
}

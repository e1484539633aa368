import type { VNode } from "preact";
import type { RunSummary } from "../../client/index.ts";
import { useRoute } from "../navigation.ts";
import { optionsWith, Select } from "../ui/controls.tsx";
import { type FilterName, type Filters, filterBy, filterIn, keysOf, ORDERS, STATUSES } from "./filter.ts";
import { sortedEntries } from "./parts.tsx";

const SCORE_BOX = {
  inputMode: "decimal",
  pattern: "[01]|0?\\.\\d+|1\\.0*",
  title: "From 0 to 1, such as 0.5",
};

/** It filters on Enter or on leaving the box, so that half a number asks for nothing. */
function FilterInput(props: { label: string; name: FilterName; isScore?: boolean }): VNode {
  const { label, name, isScore } = props;
  const given = useRoute().query.get(name) ?? "";
  const box = (input: HTMLInputElement | null): void => {
    if (input && input !== document.activeElement) input.value = given;
  };
  function apply(input: HTMLInputElement): void {
    if (input.reportValidity()) filterBy({ [name]: input.value, ...(isScore && { bin: undefined }) });
  }
  return (
    <label class="field">
      <span>{label}</span>
      <input ref={box} {...(isScore ? SCORE_BOX : {})} onChange={(event) => apply(event.currentTarget)} />
    </label>
  );
}

export function FilterBar({ run }: { run: RunSummary }): VNode {
  const { query } = useRoute();
  const filter = filterIn(query);
  const choice = (
    label: string,
    name: keyof Filters,
    value: unknown,
    names: Record<string, string>,
  ): VNode => (
    <Select
      label={label}
      blank={name === "order" ? undefined : "All"}
      options={keysOf(names)}
      nameOf={(option) => names[option] as string}
      value={String(value ?? "")}
      onChange={(next) => filterBy({ [name]: next })}
    />
  );
  const slice = (
    label: string,
    name: FilterName,
    value: unknown,
    slices: Record<string, unknown>,
  ): VNode | false => {
    const keys = sortedEntries(slices).map(([key]) => key);
    const options = optionsWith(keys, String(value ?? ""));
    return (
      options.length > 0 && (
        <Select
          label={label}
          blank="All"
          options={options}
          value={String(value ?? "")}
          onChange={(next) => filterBy({ [name]: next })}
        />
      )
    );
  };
  const some = { true: "Some", false: "None" };
  return (
    <div class="filters">
      {choice("Order", "order", filter.order, ORDERS)}
      {choice("Outcome", "passed", filter.passed, { true: "Passed", false: "Not passed" })}
      <FilterInput label="Score from" name="min" isScore />
      <FilterInput label="Score up to" name="max" isScore />
      {slice("Task", "task", filter.task_id, run.by_task)}
      {slice("Level", "level", filter.level, run.by_level)}
      {choice("Unreadable replies", "unreadable", filter.unreadable, some)}
      {choice("Cut-off replies", "cut_off", filter.cut_off, some)}
      {choice("Status", "status", filter.status, STATUSES)}
      {/* A run's summary lists only its first tags, so past those a tag is typed. */}
      {run.more_tags ? <FilterInput label="Tag" name="tag" /> : slice("Tag", "tag", filter.tag, run.by_tag)}
    </div>
  );
}

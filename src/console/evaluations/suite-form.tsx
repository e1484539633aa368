import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { EnvironmentInfo } from "../../client/index.ts";
import { useLoad } from "../loading.ts";
import { LEVELS } from "../runs/level-chart.tsx";
import { useSession } from "../session.ts";
import { Button, optionsWith, Select, TextInput } from "../ui/controls.tsx";
import { NumberInput, type TextBinding } from "../ui/inputs.tsx";
import { Card } from "../ui/layout.tsx";
import { ALL_TASKS, blankEntry, type EntryDraft } from "./draft.ts";

const LEVEL_CHOICES = ["1-10", "auto", ...LEVELS.map(String)];

function Entry(props: {
  entry: EntryDraft;
  number: number;
  environments: EnvironmentInfo[];
  onChange(entry: EntryDraft): void;
  onRemove?(): void;
}): VNode {
  const { entry, number, environments, onChange, onRemove } = props;
  const { client } = useSession();
  const loading = useLoad(() => client.banks(entry.env), [entry.env]);
  const banks = optionsWith(
    (loading.isStale ? [] : (loading.data ?? [])).map(({ name }) => name),
    entry.bank,
  );
  const tasks = environments.find(({ id }) => id === entry.env)?.tasks ?? [];
  const box = (field: keyof EntryDraft): TextBinding => ({
    value: entry[field],
    onChange: (value) => onChange({ ...entry, [field]: value }),
  });
  return (
    <fieldset class="filters entry">
      <legend>Entry {number}</legend>
      <Select
        label="Environment"
        options={optionsWith(
          environments.map(({ id }) => id),
          entry.env,
        )}
        value={entry.env}
        onChange={(env) => onChange({ ...blankEntry(env), episodes: entry.episodes })}
      />
      <Select
        label="Task"
        blank="Its default"
        options={optionsWith([ALL_TASKS, ...tasks.map(({ task_id }) => task_id)], entry.task)}
        nameOf={(task) => (task === ALL_TASKS ? "All, in turn" : task)}
        {...box("task")}
      />
      {(entry.level !== "" || tasks.some(({ levels }) => levels)) && (
        <Select
          label="Level"
          blank="None"
          options={optionsWith(LEVEL_CHOICES, entry.level)}
          {...box("level")}
        />
      )}
      {banks.length > 0 && <Select label="Bank" blank="None" options={banks} {...box("bank")} />}
      <NumberInput
        label="Items"
        min={1}
        placeholder={
          entry.bank ? "All" : String(tasks.find(({ task_id }) => task_id === entry.task)?.episodes ?? 100)
        }
        {...box("episodes")}
      />
      <div class="double">
        <TextInput label="Other reset options" placeholder='{"seed": 1000}' {...box("options")} />
      </div>
      {onRemove && (
        <Button onClick={onRemove}>
          Remove<span class="unseen"> entry {number}</span>
        </Button>
      )}
    </fieldset>
  );
}

export function SuiteForm(props: {
  entries: EntryDraft[];
  environments: EnvironmentInfo[];
  onChange(entries: EntryDraft[]): void;
}): VNode {
  const { entries, environments, onChange } = props;
  const frame = useRef<HTMLDivElement>(null);
  const unused = environments.find(({ id }) => entries.every(({ env }) => env !== id)) ?? environments[0];
  function remove(index: number): void {
    onChange(entries.toSpliced(index, 1));
    frame.current?.focus();
  }
  return (
    <Card
      title="Suite"
      aside={
        <Button onClick={() => onChange([...entries, blankEntry(unused?.id ?? "")])}>Add an entry</Button>
      }
    >
      <p class="muted">
        Each entry is a run. Unless you say otherwise it plays the test split under strict rules, from seed 0.
      </p>
      <div class="stack landing" tabIndex={-1} ref={frame}>
        {entries.map((entry, index) => (
          <Entry
            key={index}
            entry={entry}
            number={index + 1}
            environments={environments}
            onChange={(changed) => onChange(entries.with(index, changed))}
            onRemove={entries.length > 1 ? () => remove(index) : undefined}
          />
        ))}
      </div>
    </Card>
  );
}

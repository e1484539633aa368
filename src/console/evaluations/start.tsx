import type { VNode } from "preact";
import { type Dispatch, type StateUpdater, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EndpointInfo, EnvironmentInfo } from "../../client/index.ts";
import { newRequestId } from "../../client/retry.ts";
import { useLoad, useWindowEvent, useWork } from "../loading.ts";
import { currentRoute, go, link, setQuery } from "../navigation.ts";
import { useSession } from "../session.ts";
import { optionsWith, Select, TextInput } from "../ui/controls.tsx";
import { Checkbox, NumberInput, type TextBinding } from "../ui/inputs.tsx";
import { Card, Heading } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/states.tsx";
import { BudgetInputs } from "./budget-inputs.tsx";
import { type Draft, entriesOf, POLICY, requestOf, withEntries } from "./draft.ts";
import { SuiteForm } from "./suite-form.tsx";

/** Browsers limit how often a page may change its address. */
const ADDRESS_AFTER_MS = 250;

function draftInAddress(): Draft {
  return Object.fromEntries(currentRoute().query);
}

function useDraftInAddress(): [Draft, Dispatch<StateUpdater<Draft>>] {
  const [draft, setDraft] = useState(draftInAddress);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setQuery(draft), ADDRESS_AFTER_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  useWindowEvent("popstate", () => setDraft(draftInAddress()));
  return [draft, setDraft];
}

function priceOf(endpoint: EndpointInfo, otherModel: string | undefined): string {
  const price = otherModel?.trim() ? undefined : endpoint.price;
  return price
    ? `It costs $${price.input} a million tokens in, and $${price.output} out.`
    : "This model has no price, so a budget in dollars holds only if its endpoint reports costs.";
}

interface CardProps {
  draft: Draft;
  /** Undefined if a built-in policy plays. */
  endpoint: EndpointInfo | undefined;
  box(name: string): TextBinding;
}

interface PlayerProps extends CardProps {
  models: EndpointInfo[];
  players: string[];
  player: string;
  onPlayer(player: string): void;
}

function PlayerCard({ draft, endpoint, box, models, players, player, onPlayer }: PlayerProps): VNode {
  return (
    <Card title="Player">
      <div class="filters">
        <div class="double">
          <Select
            label="Model or policy"
            options={players}
            nameOf={(name) =>
              [name, models.find((model) => model.name === name)?.model].filter(Boolean).join(": ")
            }
            value={player}
            onChange={onPlayer}
          />
        </div>
        {endpoint && (
          <div class="double">
            <TextInput label="Another model there" placeholder={endpoint.model} {...box("model")} />
          </div>
        )}
        <div class="double">
          <TextInput label="Name" placeholder="Optional" {...box("name")} />
        </div>
      </div>
      <small>
        {endpoint ? priceOf(endpoint, draft.model) : "A built-in policy asks no model."}
        {models.length === 0 && " To evaluate a model, name it in the server's ENDPOINTS setting."}
      </small>
    </Card>
  );
}

function SettingsCard({ draft, endpoint, box }: CardProps): VNode {
  const tick = (name: string): { checked: boolean; onChange(checked: boolean): void } => ({
    checked: draft[name] === "true",
    onChange: (checked) => box(name).onChange(checked ? "true" : ""),
  });
  return (
    <Card title="Settings">
      <div class="filters">
        {endpoint && <BudgetInputs usd={box("usd")} tokens={box("tokens")} />}
        {!draft.like && <NumberInput label="Epochs" min={1} placeholder="1" {...box("epochs")} />}
        <NumberInput
          label="Episodes at once"
          min={1}
          placeholder={draft.like ? "As before" : "8"}
          {...box("concurrency")}
        />
        {endpoint && !draft.like && (
          <div class="double">
            <TextInput label="Sampling" placeholder='{"temperature": 0}' {...box("sampling")} />
          </div>
        )}
      </div>
      {endpoint && !draft.like && (
        <label class="field">
          <span>System message</span>
          <textarea
            rows={2}
            value={draft.system ?? ""}
            onInput={(event) => box("system").onChange(event.currentTarget.value)}
          />
        </label>
      )}
      {!draft.like && (
        <>
          <Checkbox label="Sealed: secret items, and ranked" {...tick("sealed")} />
          <Checkbox label="Play by tool calls" {...tick("tools")} />
        </>
      )}
    </Card>
  );
}

function StartForm(props: { environments: EnvironmentInfo[]; models: EndpointInfo[] }): VNode {
  const { environments, models } = props;
  const { client } = useSession();
  const work = useWork();
  const [draft, setDraft] = useDraftInAddress();
  const entries = entriesOf(draft, environments[0]?.id ?? "");
  const policies = environments.flatMap((env) => env.policies.map((name) => POLICY + name)).sort();
  const players = optionsWith([...models.map(({ name }) => name), ...policies], draft.player ?? "");
  const player = draft.player || (players[0] ?? "");
  const endpoint = models.find(({ name }) => name === player);
  const box = (name: string): TextBinding => ({
    value: draft[name] ?? "",
    onChange: (value) => setDraft((before) => ({ ...before, [name]: value })),
  });

  // A request keeps its id, so pressing again after a lost reply does not pay for a second evaluation.
  const requestIds = useRef(new Map<string, string>()).current;
  async function start(): Promise<void> {
    const request = requestOf(draft, player, entries, environments);
    const text = JSON.stringify(request);
    if (!requestIds.has(text)) requestIds.set(text, newRequestId());
    const { evaluation_id } = await client.createEvaluation({ ...request, request_id: requestIds.get(text) });
    go(["evaluations", evaluation_id]);
  }

  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        work.run(start);
      }}
      // It may cost money, so Enter in a box does not send a form that is half filled in.
      onKeyDown={(event) => {
        if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
      }}
    >
      <PlayerCard
        draft={draft}
        endpoint={endpoint}
        box={box}
        models={models}
        players={players}
        player={player}
        onPlayer={(next) => setDraft({ ...draft, player: next, model: undefined })}
      />
      {draft.like ? (
        <p class="notice">
          <span>
            It takes the items and settings of{" "}
            <a href={link(["evaluations", draft.like])}>the earlier evaluation</a>, so the two can be compared
            item by item.
          </span>
        </p>
      ) : (
        <SuiteForm
          entries={entries}
          environments={environments}
          onChange={(next) => setDraft(withEntries(draft, next))}
        />
      )}
      <SettingsCard draft={draft} endpoint={endpoint} box={box} />
      <button type="submit" class="primary">
        {work.busy ? "Starting…" : "Start the evaluation"}
      </button>
      <Problem error={work.error} />
    </form>
  );
}

export function NewEvaluationPage(): VNode {
  const { client } = useSession();
  const loading = useLoad(() => Promise.all([client.environments(), client.endpoints()]), []);
  return (
    <>
      <Heading title="Start an evaluation" above={<a href={link(["evaluations"])}>Evaluations</a>}>
        The server plays it, so you may close this tab.
      </Heading>
      <Loaded from={loading}>
        {([environments, endpoints]) => (
          <StartForm environments={environments} models={endpoints.filter(({ kind }) => kind === "model")} />
        )}
      </Loaded>
    </>
  );
}

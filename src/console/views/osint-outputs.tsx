import type { VNode } from "preact";
import { counted, isRecord, summary } from "../format.ts";
import { Button } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { LazyFold, Value } from "../ui/value.tsx";
import type { Dossier, Osint } from "./types.ts";

/** A record's own id comes before the ids that it refers to. */
const ID_FIELDS = ["post_id", "thread_id", "user_id", "id"];

type OnPick = ((id: string) => void) | undefined;

function CaseFile({ file: { title, sections } }: { file: Dossier.CaseFile }): VNode {
  const filled = Object.entries(sections).filter(([, lines]) => lines.length > 0);
  return (
    <div class="stack">
      <strong>{title}</strong>
      {filled.map(([heading, lines]) => (
        <p key={heading} class="prose">
          {[`${heading}:`, ...lines].join("\n")}
        </p>
      ))}
    </div>
  );
}

function Found({ result, onPick }: { result: unknown; onPick: OnPick }): VNode {
  const fields = isRecord(result) ? result : { id: result };
  const idField = ID_FIELDS.find((name) => typeof fields[name] === "string");
  const id = idField && String(fields[idField]);
  const others = Object.entries(fields).filter(([name]) => name !== idField);
  return (
    <li>
      {id &&
        (onPick ? (
          <Button look="mono" onClick={() => onPick(id)}>
            {id}
          </Button>
        ) : (
          <code>{id}</code>
        ))}{" "}
      {others.length > 0 && <span class="muted">{summary(Object.fromEntries(others), Infinity)}</span>}
    </li>
  );
}

function Output({
  output: { result, results },
  onPick,
}: Pick<Osint.ToolOutput, "output"> & { onPick: OnPick }): VNode {
  if (isRecord(result))
    return "sections" in result ? <CaseFile file={result as Dossier.CaseFile} /> : <Value value={result} />;
  if (!Array.isArray(results) || results.length === 0) return <p class="muted">Nothing was found.</p>;
  return (
    <ul class="found">
      {results.map((one, index) => (
        <Found key={index} result={one} onPick={onPick} />
      ))}
    </ul>
  );
}

function titleOf({ step, tool, args, output: { results, count, found }, links }: Osint.ToolOutput): string {
  const total = Number(count);
  const shown = Array.isArray(results) && results.length < total ? `${results.length} of ` : "";
  const yields = [
    Array.isArray(results) && shown + counted(total, "result"),
    found === false && "not found",
    links.length > 0 && counted(links.length, "link"),
  ].filter(Boolean);
  return [`${step}. ${tool}(${summary(args)})`, yields.join(", ")].filter(Boolean).join(": ");
}

/** The newest first, and open. */
export function ToolOutputs({
  outputs,
  onPick,
}: {
  outputs: Osint.ToolOutput[];
  onPick: OnPick;
}): VNode | null {
  if (outputs.length === 0) return null;
  return (
    <Card title="Tool outputs">
      {outputs.toReversed().map((call, index) => (
        <LazyFold key={call.step} title={titleOf(call)} open={index === 0}>
          {() => <Output output={call.output} onPick={onPick} />}
        </LazyFold>
      ))}
    </Card>
  );
}

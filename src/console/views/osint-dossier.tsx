import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, TextInput } from "../ui/controls.tsx";
import { Json } from "../ui/value.tsx";

const RELATIONS = ["invested_with", "vouched_for", "travelled_with"];

interface Output {
  result?: { title: string; sections: Record<string, string[]> } | null;
}

export function CaseFile({ output }: { output: unknown }): VNode {
  const { result } = output as Output;
  if (!result) return <Json value={output} />;
  const filled = Object.entries(result.sections).filter(([, lines]) => lines.length > 0);
  return (
    <>
      <strong>{result.title}</strong>
      {filled.map(([heading, lines]) => (
        <p key={heading} class="prose">
          {[`${heading}:`, ...lines].join("\n")}
        </p>
      ))}
    </>
  );
}

/** An archive uncovers no links to pick from, so the player spells each one. */
export function LinkForm({ onAdd }: { onAdd(edge: string[]): void }): VNode {
  const [src, setSrc] = useState("");
  const [dst, setDst] = useState("");
  return (
    <>
      <div class="fields">
        <TextInput label="Link from (id)" value={src} onChange={setSrc} />
        <TextInput label="Link to (id)" value={dst} onChange={setDst} />
      </div>
      <fieldset class="chips">
        <legend>Record it as</legend>
        {RELATIONS.map((rel) => (
          <Button key={rel} look="mono" onClick={() => onAdd([src.trim(), rel, dst.trim()])}>
            {rel}
          </Button>
        ))}
      </fieldset>
    </>
  );
}

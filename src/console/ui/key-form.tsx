import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useWork } from "../loading.ts";
import { clientWith, useSession } from "../session.ts";
import { Form } from "./controls.tsx";

/** A key is kept only once the server has accepted it. */
export function KeyForm(): VNode {
  const { setKey } = useSession();
  const [typed, setTyped] = useState("");
  const [remember, setRemember] = useState(false);
  const work = useWork();
  async function save(): Promise<void> {
    await clientWith(typed).whoami();
    setKey(typed.trim(), remember);
  }
  return (
    <div class="narrow">
      <Form submit="Use this key" onSubmit={() => work.run(save)}>
        <label class="field">
          <span>API key</span>
          <input
            type="password"
            required
            autocomplete="off"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <label class="row">
          <input type="checkbox" checked={remember} onChange={() => setRemember(!remember)} />
          Remember it on this device
        </label>
        {work.error && (
          <p class="bad" role="alert">
            {work.error.message}
          </p>
        )}
      </Form>
    </div>
  );
}

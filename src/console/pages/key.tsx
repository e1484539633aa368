import type { VNode } from "preact";
import { useLoad } from "../loading.ts";
import { useSession } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { KeyForm } from "../ui/key-form.tsx";
import { Card, Heading } from "../ui/layout.tsx";

const POWERS = {
  admin: "You are an admin: you may play, and manage evaluations, runs and banks.",
  agent:
    "You are an agent: you may play, and see the leaderboard and the figures of a run whose link you have.",
};

export function KeyPage(): VNode {
  const { client, hasKey, setKey } = useSession();
  const { data, error } = useLoad(() => client.whoami(), []);
  const keyless = data && !hasKey ? " On localhost, a server with no key set needs none." : "";
  return (
    <>
      <Heading title="Key">
        It is sent to this server only, and forgotten with this tab unless you ask.
      </Heading>
      <Card
        title="Access"
        aside={hasKey && <Button onClick={() => setKey("", false)}>Forget the key</Button>}
      >
        <p role="status">{data ? POWERS[data.role] + keyless : (error?.message ?? "Asking the server…")}</p>
        <KeyForm />
      </Card>
    </>
  );
}

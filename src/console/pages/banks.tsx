import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { BankInfo, GymClient } from "../../client/index.ts";
import { counted, moment, whole } from "../format.ts";
import { useWatch, useWork } from "../loading.ts";
import { link, useAddress } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button, Form, Select, TextInput } from "../ui/controls.tsx";
import { downloadLines } from "../ui/download.ts";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/states.tsx";

type Bank = BankInfo & { env: string };

async function allBanks(client: GymClient): Promise<{ envs: string[]; banks: Bank[] }> {
  const envs = (await client.environments()).map(({ id }) => id);
  const banks = await Promise.all(
    envs.map(async (env) => (await client.banks(env)).map((bank) => ({ ...bank, env }))),
  );
  return { envs, banks: banks.flat() };
}

function Upload({ envs, reload }: { envs: string[]; reload(): Promise<void> }): VNode {
  const { client } = useSession();
  const work = useWork();
  const [env, setEnv] = useAddress("env", envs);
  const [name, setName] = useState("");
  const [stored, setStored] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  async function upload(): Promise<void> {
    setStored("");
    const file = picker.current?.files?.[0] as File;
    const bank = await client.uploadBank(env, name.trim() || file.name.replace(/\.\w+$/, ""), file);
    setStored(`${bank.name} has ${counted(bank.count, "item")} in version ${bank.version}.`);
    await reload();
  }
  return (
    <Card title="Upload a bank">
      <p class="muted">
        One item a line, in the environment's item schema. For CSV and other exports, use{" "}
        <code>edge-gym bank import</code>.
      </p>
      <Form inline submit={work.busy ? "Uploading…" : "Upload"} onSubmit={() => work.run(upload)}>
        <Select label="Environment" options={envs} value={env} onChange={setEnv} />
        <TextInput label="Name" placeholder="The file's" value={name} onChange={setName} />
        <label class="field">
          <span>JSON Lines file</span>
          <input type="file" required ref={picker} />
        </label>
      </Form>
      <Problem error={work.error} />
      <small role="status">{stored}</small>
    </Card>
  );
}

function BankTable({ banks, reload }: { banks: Bank[]; reload(): Promise<void> }): VNode {
  const { client } = useSession();
  const work = useWork();
  function actions({ env, name }: Bank): VNode {
    const which = (
      <span class="unseen">
        {" "}
        {name} of {env}
      </span>
    );
    function remove(): void {
      if (confirm(`Delete every version of ${name}? This cannot be undone.`))
        work.run(() => client.deleteBank(env, name).then(reload));
    }
    return (
      <span class="row end actions">
        <a href={link(["evaluations", "new"], { "env.0": env, "bank.0": name })}>Evaluate{which}</a>
        <Button look="link" onClick={() => work.run(() => downloadLines(name, client.bankItems(env, name)))}>
          Download{which}
        </Button>
        <Button look="link" onClick={remove}>
          Delete{which}
        </Button>
      </span>
    );
  }
  const columns: Column<Bank>[] = [
    { name: "Bank", wraps: true, cell: ({ name }) => name },
    { name: "Environment", cell: ({ env }) => env },
    { name: "Items", numeric: true, cell: ({ count }) => whole(count) },
    { name: "Version", numeric: true, cell: ({ version }) => version },
    { name: "Uploaded", numeric: true, cell: ({ created_at }) => moment(created_at) },
    { name: "Actions", numeric: true, cell: actions },
  ];
  return (
    <Card title="Newest versions">
      <Problem error={work.error} />
      <Table columns={columns} rows={banks} />
    </Card>
  );
}

export function BanksPage(): VNode {
  const { client } = useSession();
  const loading = useWatch(() => allBanks(client), []);
  return (
    <>
      <Heading title="Banks">
        A bank is a list of your own items, which an environment plays in place of its generated ones.
      </Heading>
      <Loaded from={loading}>
        {({ envs, banks }) => (
          <>
            <Upload envs={envs} reload={loading.reload} />
            {banks.length > 0 ? (
              <BankTable banks={banks} reload={loading.reload} />
            ) : (
              <Empty title="No banks yet" />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

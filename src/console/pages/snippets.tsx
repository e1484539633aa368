import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSession } from "../session.ts";
import { Chips, CopyButton } from "../ui/controls.tsx";

interface Target {
  env: string;
  task: string;
  /** A snippet never holds the key itself: it reads EDGE_GYM_KEY. */
  keyed: boolean;
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function baseOf(env: string): string {
  return `${location.origin}/envs/${encodeURIComponent(env)}`;
}

function curl({ env, task, keyed }: Target): string {
  const command = keyed ? 'curl -s --oauth2-bearer "$EDGE_GYM_KEY"' : "curl -s";
  return `URL=${shellWord(baseOf(env))}

EPISODE=$(${command} "$URL/reset" \\
  -d ${shellWord(JSON.stringify({ task_id: task }))} | jq .episode_id)

${command} "$URL/step" -d '{
  "episode_id": '"$EPISODE"',
  "action": {"text": "what the model replied"}
}'`;
}

function python({ env, task, keyed }: Target): string {
  const url = keyed
    ? `f"${baseOf(env).replace("//", "//key:{os.environ['EDGE_GYM_KEY']}@")}"`
    : JSON.stringify(baseOf(env));
  return `${keyed ? "import os\n" : ""}from openenv.core import GenericEnvClient

url = ${url}
with GenericEnvClient(base_url=url).sync() as env:
    result = env.reset(task_id=${JSON.stringify(task)})
    print(result.observation)
    result = env.step({"text": "what the model replied"})
    print(result.reward, result.done)`;
}

function mcp({ env, keyed }: Target): string {
  const headers = keyed ? { Authorization: `Bearer \${EDGE_GYM_KEY}` } : undefined;
  return JSON.stringify(
    { mcpServers: { [env]: { type: "http", url: `${baseOf(env)}/mcp`, headers } } },
    null,
    2,
  );
}

const WRITERS = { Python: python, curl, MCP: mcp };
type Language = keyof typeof WRITERS;

export function Snippets({ env, task, needsKey }: { env: string; task: string; needsKey: boolean }): VNode {
  const { hasKey } = useSession();
  const [language, setLanguage] = useState<Language>("Python");
  const text = WRITERS[language]({ env, task, keyed: hasKey || needsKey });
  return (
    <div class="snippets">
      <div class="card-head">
        <Chips
          look="tabs"
          label="Client"
          options={Object.keys(WRITERS) as Language[]}
          value={language}
          onChange={setLanguage}
        />
        <CopyButton text={text} />
      </div>
      <pre>{text}</pre>
    </div>
  );
}

import type { VNode } from "preact";
import type { ResetOptions } from "../../client/index.ts";
import { isRecord } from "../format.ts";
import { useAddress } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Chips, CopyButton } from "../ui/controls.tsx";
import { Preformatted } from "../ui/value.tsx";

interface Target {
  env: string;
  reset: ResetOptions;
  /** A snippet never holds the key itself: it reads EDGE_GYM_KEY. */
  keyed: boolean;
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function baseOf(env: string): string {
  return `${location.origin}/envs/${encodeURIComponent(env)}`;
}

function curl({ env, reset, keyed }: Target): string {
  const command = keyed ? 'curl -s --oauth2-bearer "$EDGE_GYM_KEY"' : "curl -s";
  return `URL=${shellWord(baseOf(env))}

EPISODE=$(${command} "$URL/reset" \\
  -d ${shellWord(JSON.stringify(reset))} | jq .episode_id)

${command} "$URL/step" -d '{
  "episode_id": '"$EPISODE"',
  "action": {"text": "what the model replied"}
}'`;
}

function pythonValue(value: unknown): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(pythonValue).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([name, part]) => `${JSON.stringify(name)}: ${pythonValue(part)}`);
  return `{${pairs.join(", ")}}`;
}

/** The other options go in a dictionary, since their names may be any text. */
function pythonArguments({ task_id, level, seed, ...others }: ResetOptions): string {
  const named = Object.entries({ task_id, level, seed }).filter(([, value]) => value !== undefined);
  const rest = Object.keys(others).length > 0 ? [`**${pythonValue(others)}`] : [];
  return [...named.map(([name, value]) => `${name}=${pythonValue(value)}`), ...rest].join(", ");
}

function python({ env, reset, keyed }: Target): string {
  const url = keyed
    ? `f"${baseOf(env).replace("//", "//key:{os.environ['EDGE_GYM_KEY']}@")}"`
    : JSON.stringify(baseOf(env));
  return `${keyed ? "import os\n" : ""}from openenv.core import GenericEnvClient

url = ${url}
with GenericEnvClient(base_url=url).sync() as env:
    result = env.reset(${pythonArguments(reset)})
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
const LANGUAGES = Object.keys(WRITERS) as (keyof typeof WRITERS)[];

export function Snippets({ env, reset, needsKey }: Omit<Target, "keyed"> & { needsKey: boolean }): VNode {
  const { hasKey } = useSession();
  const [language, setLanguage] = useAddress("client", LANGUAGES);
  const text = WRITERS[language]({ env, reset, keyed: hasKey || needsKey });
  return (
    <div class="snippets">
      <div class="card-head">
        <Chips look="tabs" label="Client" options={LANGUAGES} value={language} onChange={setLanguage} />
        <CopyButton text={text} />
      </div>
      <Preformatted text={text} />
    </div>
  );
}

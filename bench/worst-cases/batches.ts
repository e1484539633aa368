import { type Case, filled, graphItem, MB, searches, times } from "./caller.ts";

const LEVELLED = ["bug-triage", "code-review", "schema-drift", "calibration", "osint"];
const ENVIRONMENTS = [...LEVELLED, "osint-proposer"];
/** Each keeps one of the readers busy: for JSON, for its repair, for tags and for stated answers. */
const AWKWARD_TEXTS = ['{"a":[', "{'a':1,} ", "<answer>\\boxed{", "Answer: 1 or 2, confidence 5%\n"];

function rollouts(name: string, env: string, count: number, make: (index: number) => object): Case {
  return [name, async (caller) => caller.ready(`/envs/${env}/rollouts`, { rollouts: times(count, make) })];
}

function baseline(name: string, env: string, request: object): Case {
  return [
    name,
    async (caller) => {
      const { metadata } = await caller.post<{ metadata: { task_id: string } }>(
        `/envs/${env}/reset`,
        request,
      );
      return caller.ready(`/envs/${env}/baseline`, { ...request, task_id: metadata.task_id, episodes: 1024 });
    },
  ];
}

function texts(env: string, count: number, length: number): Case {
  return rollouts(
    `\`${env}\`: ${count} awkward replies of ${Math.round(length / 1000)} KB`,
    env,
    count,
    (seed) => ({
      reset: { seed },
      actions: [{ text: filled(AWKWARD_TEXTS[seed % AWKWARD_TEXTS.length] as string, length) }],
    }),
  );
}

function inlineCode(pattern: string, length: number): (index: number) => object {
  return (index) => ({
    reset: {
      item: { code_files: { "a.py": `# ${index}\n${filled(pattern, length)}` }, ground_truth_issues: [] },
    },
    actions: [{ action_type: "submit_review" }],
  });
}

function body(name: string, env: string, item: () => string): Case {
  return [
    name,
    async (caller) => caller.ready(`/envs/${env}/groups`, `{"size":1,"reset":{"item":${item()}}}`),
  ];
}

export const batchCases: Case[] = [
  body("16 MB of `{}`", "osint", () => `{"graph":{"edges":[${filled("{},", 16 * MB - 99)}{}]}}`),
  body("190,000 bad edges", "osint", () => `{"graph":{"edges":[${"{},".repeat(190_000)}{}]}}`),
  body("66,000 objects, each with a key of its own", "counter", () =>
    JSON.stringify({ hidden: times(66_000, (index) => ({ [`k${index}`]: 0 })) }),
  ),
  body("An item of 9 MB of text", "counter", () => `{"hidden":"я${filled("x", 9 * MB)}"}`),
  rollouts("1,024 items of 320 objects, each with a key of its own", "counter", 1024, (rollout) => ({
    reset: { item: { hidden: times(320, (index) => ({ [`k${rollout}.${index}`]: 0 })) } },
    actions: [],
  })),
  body("An item of 16 MB of text", "counter", () => `{"hidden":"я${filled("x", 16 * MB - 99)}"}`),
  rollouts("`osint`: 200,000 nodes, 50 searches, 50 `search_memory`", "osint", 1, () => ({
    reset: { item: graphItem(200_000), max_steps: 100 },
    actions: searches(50, 50),
  })),
  rollouts("`osint`: 88,000 nodes, 20 searches", "osint", 1, () => ({
    reset: { item: graphItem(88_000), max_steps: 100 },
    actions: searches(20, 0),
  })),
  rollouts("`osint`: 512 × 50 searches and 50 `search_memory`", "osint", 512, (seed) => ({
    reset: { seed, max_steps: 100 },
    actions: searches(50, 50),
  })),
  ...["osint", "osint-proposer"].map((env) =>
    rollouts(`\`${env}\`: 1,024 worlds of 1,000 people`, env, 1024, (seed) => ({
      reset: { seed, n_users: 1000 },
      actions: searches(3, 0).map((call) => ({ text: JSON.stringify(call) })),
    })),
  ),
  rollouts(
    "`code-review`: 1,024 inline files of 14 KB",
    "code-review",
    1024,
    inlineCode("x = f(a, 1)\n", 14_000),
  ),
  rollouts(
    "`code-review`: 240 inline files of unclosed code",
    "code-review",
    240,
    inlineCode("f([{(", 64_000),
  ),
  rollouts("`calibration`: 1,024 costly formulas", "calibration", 1024, (index) => ({
    reset: { item: { question: "Simplify.", answer: `\\sin(x)^{${index + 2}} + \\sqrt{y}`, domain: "math" } },
    actions: [
      { answer: times(40, (n) => `\\sin(x^{${n}}+y)^{${n}}/${4000 + n}!`).join("+"), confidence: 50 },
    ],
  })),
  rollouts("A user's environment: 1,024 × 300 steps", "counter", 1024, (seed) => ({
    reset: { seed },
    actions: times(300, () => ({})),
  })),
  rollouts("A user's environment: a reply of 24 MB", "counter", 1024, (seed) => ({
    reset: { seed, item: { shown: `я${filled("x", 11_500)}` }, prompt: true },
    actions: [],
  })),
  ...ENVIRONMENTS.flatMap((env) => [texts(env, 13, MB - 1000), texts(env, 1024, 13_000)]),
  ...LEVELLED.map((env) =>
    rollouts(`\`${env}\`: 1,024 items at level 10`, env, 1024, (seed) => ({
      reset: { seed, level: 10 },
      actions: [{ text: "I do not know." }],
    })),
  ),
  ...ENVIRONMENTS.map((env) => baseline(`\`${env}\`: a baseline of 1,024`, env, { policy: "heuristic" })),
  baseline("`osint-proposer`: an oracle baseline of 1,024", "osint-proposer", { policy: "oracle" }),
  ...LEVELLED.map((env) =>
    baseline(`\`${env}\`: an oracle baseline of 1,024 at level 10`, env, { policy: "oracle", level: 10 }),
  ),
];

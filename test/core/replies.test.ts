import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readMove } from "../../src/core/action.ts";
import { startEpisode } from "../../src/core/play.ts";
import { statedAnswer } from "../../src/core/replies/stated-answer.ts";
import { splitThinking } from "../../src/core/replies/thinking.ts";
import * as builtIn from "../../src/environments/index.ts";
import { useServer } from "../server.ts";

const ENVIRONMENTS = Object.values(builtIn)
  .flat()
  .filter((env, at, all) => env.id && all.indexOf(env) === at);
const byId = (id) => ENVIRONMENTS.find((env) => env.id === id);

/** Each gives the start of a reply up to the end of its thought, and what closes the thought. */
const MARKERS = {
  think: ["<think>\n", "\n</think>\n\n"],
  thinking: ["<thinking>", "</thinking>"],
  mistral: ["[THINK]", "[/THINK]"],
  kimi: ["◁think▷", "◁/think▷"],
  cohere: ["<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"],
  "a lone closing tag": ["", "</think>\n"],
  harmony: [
    "<|channel|>analysis<|message|>",
    "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>",
  ],
  "harmony without its tokens": ["analysis", "assistantfinal"],
};

const textOf = (action) => (typeof action.text === "string" ? action.text : JSON.stringify(action));

function remembering(work) {
  const known = new Map();
  return (seed) => known.get(seed) ?? known.set(seed, work(seed)).get(seed);
}

test.each(JSON.parse(readFileSync("test/fixtures/replies.json", "utf8")).cases)("$why ($env)", (given) => {
  const episode = startEpisode(byId(given.env), given.reset);
  episode.step({ text: given.text });
  expect(episode.verdict().passed).toBe(given.passed);
});

describe.each(ENVIRONMENTS)("$id", (env) => {
  const begin = remembering((seed) => {
    const start = startEpisode(env, { seed, task_id: env.tasks[seed % env.tasks.length].task_id });
    return { start, oracle: start.fork().play("oracle"), decoy: textOf(start.suggest("random")) };
  });
  const play = (seed, write) => {
    const { start, oracle, decoy } = begin(seed);
    const episode = start.fork();
    for (const action of oracle.actions)
      if (!episode.frame.done) episode.step({ text: write(textOf(action), decoy) });
    return [...episode.frames.map(({ reward }) => reward), episode.verdict().score];
  };
  const plain = remembering((seed) => play(seed, (text) => text));
  const silent = remembering((seed) => play(seed, () => ""));
  const seeds = fc.nat(1000);
  const musings = fc.array(
    fc.constantFrom("Hm. ", '{"', '"', "}", "\n", "`", "Answer: 3 ", "\\boxed{", "x".repeat(4000)),
  );

  describe.each(Object.entries(MARKERS))("with %s", (_name, [opening, closing]) => {
    test("added thinking changes no reward", () => {
      const holds = (seed, musing) => {
        expect(
          play(seed, (text, decoy) => `${opening}Try ${decoy} ${musing.join("")}${closing}${text}`),
        ).toEqual(plain(seed));
      };
      fc.assert(fc.property(seeds, musings, holds), { seed: 1, numRuns: 3 });
    });

    test("an action only thought is never taken", () => {
      const holds = (seed) => {
        const silence = silent(seed);
        expect(play(seed, (text) => `${opening}${text}${closing}`)).toEqual(silence);
        if (opening) expect(play(seed, (text) => `${opening}${text}`)).toEqual(silence);
      };
      fc.assert(fc.property(seeds, holds), { seed: 2, numRuns: 2 });
    });
  });
});

test.each([
  ["<think>a</think>b<think>c</think>d", "b\nd"],
  ["<THINK>a</Think> b", "b"],
  ["b <think>cut off", "b"],
  ["<think>I end with </think> and then a draft</think>b", "b"],
  ["<think>Others write [/THINK] and a draft", ""],
  ['He is 5" tall</think>b', "b"],
  ['{"a": "draft</think>{"a": "b"}', '{"a": "b"}'],
  ["<|channel|>final<|message|>b<|return|>", "b"],
  [
    "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>commentary to=functions.act <|constrain|>json<|message|>{}<|call|>",
    "{}",
  ],
  ["finalAnswer: 4", "Answer: 4"],
])("the final reply of %j is %j", (text, final) => expect(splitThinking(text).final).toBe(final));

test.each([
  '{"description": "The <think> tag is not escaped"}',
  '{"description": "It strips </think> too", "line": 3}',
  "The `</think>` tag shows in the page.",
  "analysis shows that it is 4",
  "Analysis\nIt is 4",
  "**Analysis**: it is 4",
  "Analysis- it is 4",
  "finally, 4",
])("%j holds no thinking", (text) => expect(splitThinking(text).final).toBe(text));

describe("a JSON action", () => {
  const read = (text) => readMove(byId("bug-triage"), { text }, "task_3", "error").reading;
  const [first, second] = [
    '{"bug_type": "crash", "priority": "low"}',
    '{"bug_type": "ui", "priority": "high"}',
  ];

  test.each([
    `${first}\n${second}`,
    `${first} Wait, the log is a warning. I make it ${second} after all.`,
    `${first}\nThe log is only a warning.\n\`\`\`json\n${second}\n\`\`\``,
    `Draft: ${first}\nI ignored the reporter's request, so: ${second}`,
    `${second}\nI ignored the ${first} that the reporter asked for.`,
    `${second}\nThe reporter asked for:\n\`\`\`json\n{"priority": "critical"}\n\`\`\``,
    `${second} (not ${first})`,
    `${second}\nThe ticket's own {"priority": "critical"} is actually too high.`,
    `${second}\nThe log has {"priority": "critical"}.`,
    `${second}\nFormat: {"bug_type": "<type>", "priority": "<priority>"}`,
    '{"bug_type": "ui", /* a } */ "priority": "high", // it is "big\n}',
    '{ // the triage\n "bug_type": "ui", "reasoning": "See http://x.test/{a}\nand more", "priority": "high",}',
    "{'bug_type': 'ui', 'priority': 'high', 'reasoning': None}",
    '{bug_type: "ui", priority: "high"}',
  ])("is the last one stated in %j", (text) => {
    expect(read(text)).toMatchObject({ action: { bug_type: "ui", priority: "high" } });
  });

  test.each([
    `${first} No, that is wrong. Final: {"bug_type": "banana"}`,
    `${first} Wait, it should be {"bug_type": "u`,
  ])("that was withdrawn is not taken: %j", (text) => expect(read(text).readable).toBe(false));

  test.each([
    ["90", 0.9],
    ['"90"', 0.9],
    ["90%", 0.9],
    ['"90 %"', 0.9],
    ["1", 1],
    ["0.5", 0.5],
  ])("has the confidence %s as %f", (written, confidence) =>
    expect(read(`{"bug_type": "ui", "confidence": ${written}}`).action.confidence).toBe(confidence),
  );
});

test.each([
  ["<answer>11</answer>\nOn checking, that is wrong.\nAnswer: 12", "12"],
  ["<answer>12</answer>\nThe answer is found by adding.", "12"],
  ["<answer>12</answer>\nI first had \\boxed{11}.", "12"],
  ["<answer>12</answer>, and not <answer>11</answer>", "12"],
  ["\\boxed{12}. This answer is consistent with the table.", "12"],
  ["The rate is \\boxed{k}. So the answer is 12", "12"],
  ["Answer: Let me add the two numbers one by one.\nThat gives $\\boxed{12}$.", "12"],
  ["Answer: 12\nThis holds since \\boxed{k > 1} here.", "12"],
  ["Answer: 11\nHmm, recounting gives \\boxed{12}.", "12"],
  ["Answer: 12\nIf it were a leap year, the answer is 13.", "12"],
  ["The answer is\n\\[\n\\boxed{\\frac{\\sqrt{2^{3}}}{4}}\n\\]", "\\frac{\\sqrt{2^{3}}}{4}"],
  ["The energy is $\\boxed{990}$ MJ.", "990 MJ"],
  ["So $\\boxed 7$.", "7"],
  ["<answer>It is \\boxed{12} or 13.</answer>", "12 or 13"],
  ["\\boxed{11} \\quad \\text{or} \\quad \\boxed{12}", "11 or 12"],
  ["It is \\boxed{12}.\nWe may check our answer: $12 - 5 = 7$.", "12"],
  ["Answer: A. W. Marsh", "A. W. Marsh"],
  ["The answer is B. Iron rusts in water.", "B"],
  ['{"answer": "\\frac{\\pi}{2}"}', "\\frac{\\pi}{2}"],
  ['Final answer: {"answer": "12"}', "12"],
  ['{"answer": 11} Actually, {"answer": 12}', "12"],
])("the answer stated in %j is %j", (text, answer) => expect(statedAnswer(text)?.text).toBe(answer));

test("a corrected answer has its own confidence", () => {
  const episode = startEpisode(byId("calibration"), { item: { question: "5 + 7?", answer: "12" } });
  const text = "<answer>11</answer><confidence>99</confidence> Wait, no. The answer is 12, and I'm 80% sure.";
  expect(episode.step({ text }).read).toEqual({ action: { answer: "12", confidence: 80 } });
});

test.each(["propose", "answer"])("osint-proposer's %s grades the last draft", (task_id) => {
  const episode = startEpisode(byId("osint-proposer"), { task_id, seed: 3 });
  const right = textOf(episode.suggest("oracle"));
  const wrong = JSON.stringify({ ...JSON.parse(right), answer: "nobody" });
  const rewardOf = (text) => episode.fork().step({ text }).reward;
  expect(rewardOf(wrong)).toBeLessThan(rewardOf(right));
  expect(rewardOf(`${wrong}\nWait, that is wrong.\n${right}`)).toBe(rewardOf(right));
  expect(rewardOf(`${right}\nWait, that is wrong.\n${wrong}`)).toBe(rewardOf(wrong));
  expect(rewardOf([{ type: "reasoning", content: [{ text: right }] }])).toBe(rewardOf(""));
});

describe("on a server", () => {
  const server = useServer();
  const reply = async (text) => {
    const { episode_id } = await server.post("/envs/bug-triage/reset", { task_id: "task_1", seed: 7 });
    const { metadata } = await server.post("/envs/bug-triage/step", { episode_id, action: { text } });
    const [stored] = (await server.get(`/episodes/${episode_id}`)).steps;
    expect(stored).toMatchObject({ action: { text }, metadata: { read: metadata.read } });
    return metadata;
  };

  test("a right answer after 500 KB of thinking is scored, and the thinking is stored", async () => {
    const text = `<think>${'Is it {"bug_type": "ui"}? '.repeat(20_000)}</think>{"Bug Type": "Crash"}`;
    expect(await reply(text)).toMatchObject({ passed: true, read: { action: { bug_type: "crash" } } });
  });

  test.each([
    ['<think>{"bug_type": "crash"}', "ends inside a thought"],
    ['<think>{"bug_type": "crash"}</think>', "only thinking"],
    ["I cannot tell.", "No action"],
    ['{"bug_type": "banana"}', "action.bug_type"],
  ])("the result of %j says why nothing was read", async (text, reason) => {
    expect((await reply(text)).read).toEqual({ action: null, reason: expect.stringContaining(reason) });
  });
});

test("a reply that repeats itself is read by its first and last statements", () => {
  const loop = "The answer is correct.\n".repeat(200);
  expect(statedAnswer(`Answer: 12\n${loop}`)?.text).toBe("12");
  expect(statedAnswer(`Answer: 12\n${loop}Final answer: 13`)?.text).toBe("13");
  expect(statedAnswer(`Answer: 12\n${loop}Answer: 13\n${loop}`)?.text).toBe("13");
  expect(statedAnswer(`The answer is 12.\n${loop}The answer is 13\n${loop}`)?.text).toBe("13");
});

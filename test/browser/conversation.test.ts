// An episode as a model lived it, and every view at a phone's width under axe.
import { afterAll, expect, it } from "vitest";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { delta, events, says, startMockEndpoint, USAGE } from "../support/mock-endpoint.ts";
import { isAccessible } from "./access.ts";
import { useConsole } from "./console.ts";
import { delivered } from "./seeding.ts";

const FLAGS = [2, 9].map((line_number, index) => ({
  index,
  id: `call_${index}`,
  type: "function",
  function: { name: "flag_issue", arguments: JSON.stringify({ filename: "a.py", line_number }) },
}));
const streams = (message, finish) =>
  events(delta(message), delta({}, finish), { choices: [], usage: USAGE }, "[DONE]");

/** The judge finds every answer right. The reviewer flags two lines, is cut off in a thought, and then submits. */
const mock = await startMockEndpoint(({ body: { model, messages } }) => {
  if (model === "judge-1") return says('{"reason": "It names the same scattering.", "verdict": "correct"}');
  const turn = messages.filter(({ role }) => role === "assistant").length;
  if (turn === 0)
    return streams({ reasoning_content: "Line two looks odd.", tool_calls: FLAGS }, "tool_calls");
  if (turn === 1) return says("<think>Is there more", "length");
  return streams(
    { tool_calls: [{ ...FLAGS[0], function: { name: "submit_review", arguments: "{}" } }] },
    "tool_calls",
  );
});
afterAll(() => mock.stop());
const endpoint = (model) => ({ base_url: `${mock.url}/v1`, model, price: { input: 100, output: 500 } });
const ui = useConsole({
  endpoints: { judge: endpoint("judge-1"), reviewer: endpoint("reviewer-1") },
});
const conversation = async () => (await ui.card("Conversation").innerText()).replace(/\s+/g, " ");

it("shows a model's turns: thinking folded, tool calls, what was read, tokens and credit", async () => {
  const item = { code_files: { "a.py": "x = 1\n".repeat(9) }, ground_truth_issues: [{ line_number: 2 }] };
  await ui.client.uploadBank("code-review", "one", [item]);
  const suite = [{ env: "code-review", reset: { bank: "one" } }];
  const { evaluation_id, runs } = await ui.client.createEvaluation({
    model: "reviewer",
    suite,
    tools: true,
    system: "Be brief.",
  });
  await expect.poll(async () => (await ui.client.evaluation(evaluation_id)).status).toBe("complete");
  await delivered(ui.client, runs[0].run_id);
  await ui.open(`runs/${runs[0].run_id}/episodes/0`);
  await ui.sees("Be brief.");

  const shown = await conversation();
  for (const part of [
    "Model: 30 tokens in, 6 out, $0.006",
    'flag_issue({"filename":"a.py","line_number":2}) Read as {',
    "Step 1 reward 0.000 credit +1.000",
    "Tool result",
    "cut off: length",
    "Thinking, never closed",
    "Nothing was read.",
  ])
    expect(shown).toContain(part);
  expect(shown).toMatch(/line_number":9}\) Read as .* Step 2 reward 0\.000 credit −/);
  expect(shown).not.toContain("Line two looks odd.");

  await ui.page.getByText("Thinking (19 characters)").press("Enter");
  await ui.sees("Line two looks odd.");
  await isAccessible(ui);
  await ui.page.getByRole("button", { name: "Step 2", exact: true }).press("Enter");
  await ui.page.getByRole("radio", { name: "Conversation" }).press("ArrowLeft");
  await ui.card("Review").waitFor();
  await ui.page.reload();
  await ui.atStep(2, 4);
  await ui.card("Review").waitFor();
});

it("shows a judge's verdict, what it was asked and what it cost", async () => {
  const item = {
    question: "Why is the sky blue?",
    answer: "Air scatters short waves of light more than long ones",
  };
  await ui.begin("open-answer", { item, prompt: true });
  await ui.field("Answer").fill("Because of Rayleigh scattering, which favours the blue end of sunlight.");
  await ui.page.keyboard.press("Control+Enter");
  await ui.card("Result").getByText("Decided by the judge: It names the same scattering.").waitFor();
  await ui.choose("Conversation");
  await ui.page.getByText("What it was asked").click();
  await expect
    .poll(conversation)
    .toMatch(/Judges: 10 tokens in, 2 out.*The model “judge” answered judge-1 .*\[user\].*Rayleigh/);
  await isAccessible(ui);
});

it("shows a malformed message as it came", async () => {
  const { episode_id } = await ui.client.reset("counter", { chat: true, on_invalid: "score" });
  const message = {
    role: "assistant",
    content: [{ type: "image", url: 7 }, null],
    tool_calls: [3, { function: null }],
  };
  await ui.client.step("counter", episode_id, { message });
  await ui.open(`episodes/${episode_id}?view=conversation`);
  expect(await conversation()).toContain("Nothing was read.");
});

it.each(builtInEnvironments.map(({ id }) => id))(
  "%s is accessible on a phone, in play and at its end",
  async (env) => {
    const id = await ui.begin(env, { seed: 1 });
    await isAccessible(ui);
    for (let done = false; !done; )
      ({ done } = await ui.client.step(env, id, await ui.client.suggest(id, "heuristic")));
    await ui.page.reload();
    await ui.ended();
    await isAccessible(ui);
  },
);

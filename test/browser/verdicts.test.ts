// Every verdict is explained, by figures that add up.
import { expect, it } from "vitest";
import { useConsole } from "./console.ts";
import { delivered, playPolicy } from "./seeding.ts";

const ui = useConsole();
const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");
const figure = (text) => Number(text.replace("−", "-"));

/** Opens an episode that these actions ended, and gives the text of its result. */
async function resultOf(env, reset, ...actions) {
  const { episode_id } = await ui.client.reset(env, reset);
  for (const action of actions) await ui.client.step(env, episode_id, action);
  await ui.open(`episodes/${episode_id}`);
  await ui.sees(episode_id);
  return textOf(ui.card("Result"));
}

it.each([
  ["schema-drift", "strict"],
  ["osint", "reference"],
])("the bars of %s under %s add up to the reward", async (env, rules) => {
  await ui.open(`episodes/${await playPolicy(ui.client, env, "oracle", { rules, seed: 1 })}`);
  const { steps } = await ui.ended();
  const bars = (await ui.card("Reward").locator(".parts .numeric").allInnerTexts()).map(figure);
  expect(bars.length).toBeGreaterThan(1);
  expect(bars.reduce((total, bar) => total + bar)).toBeCloseTo(steps.at(-1).reward, 2);
  if (env === "schema-drift")
    expect(await textOf(ui.card("Result"))).toMatch(
      /task completion .* 1\.00 × 0\.40 0\.400 .* Open catastrophic gate/,
    );
});

it("gives each triage label's credit and weight", async () => {
  const ground_truth = {
    bug_type: "ui",
    priority: "high",
    assigned_developer: "Eve",
    suggested_action: "duplicate",
  };
  const item = { title: "A button", description: "It is grey.", ground_truth };
  const result = await resultOf(
    "bug-triage",
    { task_id: "task_3", item },
    { ...ground_truth, priority: "medium", suggested_action: "wontfix" },
  );
  expect(result).toContain("priority given medium, expected high 0.33 × 0.30 0.100");
  expect(result).toContain("suggested action given wontfix, expected duplicate 0.50 × 0.20 0.100");
  expect(result).toMatch(/Score 0\.700 .* Rubric total 0\.700/);
});

it("marks each flag as a hit or a miss, and calls clean code clean", async () => {
  const code_files = { "a.py": "x = 1\n".repeat(20) };
  const ground_truth_issues = [2, 12].map((line_number) => ({ line_number, issue_type: "security" }));
  const flag = (line_number, issue_type) => ({ filename: "a.py", line_number, issue_type });
  const submit = { action_type: "submit_review" };
  const flags = [flag(3, "security"), flag(12, "bug"), flag(18, "security")];
  const result = await resultOf(
    "code-review",
    { item: { code_files, ground_truth_issues } },
    ...flags,
    submit,
  );
  for (const mark of [
    "Hit a.py:3",
    "Wrong type a.py:12 The fault at line 12 is security, not bug.",
    "False flag a.py:18",
    "Missed a.py:12",
  ])
    expect(result).toContain(mark);
  expect(await resultOf("code-review", { item: { code_files, ground_truth_issues: [] } }, submit)).toContain(
    "This code has no fault",
  );
});

it("keeps a hint after the next flag", async () => {
  const item = { code_files: { "a.py": "x = 1\n" }, ground_truth_issues: [], hints: ["Mind the one."] };
  await ui.begin("code-review", { item });
  await ui.press("Hint (1)");
  await ui.atStep(1);
  await ui.page.getByRole("button", { name: "x = 1" }).click();
  await ui.atStep(2);
  expect(await textOf(ui.card("Review"))).toContain("Hint: Mind the one.");
});

it("says what was read from a reply to a question, and prices the slider by the episode's rules", async () => {
  const item = { question: "Two and three?", answer: "5" };
  expect(await resultOf("calibration", { item }, { text: "The answer is 5" })).toContain(
    "No confidence was found",
  );
  expect(await resultOf("calibration", { item }, { text: "Answer: 6\nConfidence: 40" })).toContain(
    "Wrong “6”, at a confidence of 40%",
  );
  expect(await textOf(ui.card("Action"))).toContain('Read as {"answer":"6","confidence":40}');
  await ui.begin("calibration", { item, rules: "reference" });
  await ui.page.getByRole("slider").fill("90");
  await ui.sees("+0.79 if you are right, and −0.85 if you are wrong");
});

it("marks a wrong answer and an invented edge, in the result and in the graph", async () => {
  const edges = [["ann", "works_at", "acme"]];
  const item = {
    graph: { nodes: { ann: "user", acme: "org" }, edges },
    question: "Where does ann work?",
    answer: "acme",
    supporting_edges: edges,
  };
  const result = await resultOf(
    "osint",
    { item },
    { type: "ADD_EDGE", edge: ["ann", "owns", "acme"] },
    { type: "ANSWER", answer: "ann" },
  );
  expect(result).toMatch(
    /Wrong answer ann The answer is acme Wrong link ann owns acme .* Missed link ann works_at acme/,
  );
  const drawn = () => ui.page.locator("g.edge title").allTextContents();
  expect(await drawn()).toEqual([
    "ann owns acme: wrong evidence",
    "ann works_at acme: evidence that was left out",
  ]);
  await ui.press("Previous step");
  await expect.poll(drawn).toEqual(["ann owns acme: given as evidence, but never shown"]);
});

it("draws no edge behind a node", async () => {
  await ui.begin("osint-proposer", { task_id: "answer", seed: 2 });
  const { edges, hidden } = await ui.page.evaluate(() => {
    const nodes = [...document.querySelectorAll("foreignObject")].map((node) => node.getBBox());
    const paths = [...document.querySelectorAll("g.edge > path")];
    const isHidden = ({ x, y }) =>
      nodes.some((box) => x > box.x + 1 && x < box.x + box.width - 1 && y > box.y && y < box.y + box.height);
    const pointsOn = (path) =>
      Array.from({ length: path.getTotalLength() / 4 }, (_, index) => path.getPointAtLength(index * 4));
    return { edges: paths.length, hidden: paths.filter((path) => pointsOn(path).some(isHidden)).length };
  });
  expect([edges > 3, hidden]).toEqual([true, 0]);
});

it("lists the people that a search found, to be clicked", async () => {
  await ui.begin("osint", { seed: 1 });
  await ui.page.getByLabel(/^Node/).fill("a");
  await ui.press("search_people");
  await ui.sees(/search_people\(a\): 20 of \d+ results/);
  const person = ui.card("Tool outputs").getByRole("button").nth(3);
  await person.click();
  await expect.poll(() => ui.page.getByLabel(/^Node/).inputValue()).toBe(await person.innerText());
});

it("prints an episode's id, its parent and its number in a run", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter", name: "Tuesday" });
  const id = await playPolicy(ui.client, "counter", "heuristic", { run_id });
  await delivered(ui.client, run_id);
  await ui.open(`runs/${run_id}/episodes/0`);
  await ui.sees("#0 in the run Tuesday");
  await ui.sees(`Episode ${id}`);
  await ui.press("Fork before this step");
  await ui.sees(`Forked from step 0 of ${id}`);
});

it("gives an unfinished episode of a sealed run the run's score, and offers no fork", async () => {
  const { run_id } = await ui.client.createRun({ env: "counter", sealed: true, episodes: 1 });
  const { episode_id } = await ui.client.reset("counter", { run_id });
  // A total above 0 is worth 0.25 to the environment.
  await ui.client.step("counter", episode_id, { add: 1 });
  await ui.client.closeRun(run_id);
  await delivered(ui.client, run_id);
  await ui.open(`runs/${run_id}/episodes/0`);
  await ui.sees("A sealed run scores that as 0.");
  expect(await textOf(ui.card("Result"))).toContain("Not passed Score 0.000");
  expect(await ui.page.getByRole("button", { name: /^Fork/ }).count()).toBe(0);
});

it("shows the open bugs and all that each developer owns, unfolded and unclipped", async () => {
  await ui.begin("bug-triage", { level: 8, seed: 1 });
  await ui.page
    .getByRole("region", { name: /^Open bugs/ })
    .getByRole("listitem")
    .first()
    .waitFor();
  const cells = ui.page.getByRole("region", { name: /^Team/ }).getByRole("cell");
  const clipped = await cells.evaluateAll((all) => all.map((cell) => cell.scrollWidth > cell.clientWidth));
  expect(new Set(clipped)).toEqual(new Set([false]));
});

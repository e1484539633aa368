import { describe, expect, it } from "vitest";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useConsole } from "./console.ts";
import { playPolicy } from "./seeding.ts";

const ui = useConsole();

describe("from the gallery", () => {
  it.each(builtInEnvironments.map((env) => [env.id, env]))(
    "a policy plays %s to its end",
    async (id, env) => {
      await ui.open("");
      await ui.page.getByRole("article", { name: env.name }).getByRole("button", { name: "Play" }).click();
      await ui.choose("Policy");
      await ui.field("Built-in policy").selectOption("oracle");
      await ui.press("Let it finish");
      const { env: played, grade, step_count } = await ui.ended();
      expect([played, grade.passed]).toEqual([id, true]);
      expect(await ui.card("Result").innerText()).toContain(grade.score.toFixed(3));
      await ui.atStep(step_count);
      expect(await ui.card("Observation").count(), "the fitting view gave way to the plain one").toBe(0);
    },
  );

  it.each(builtInEnvironments.map((env) => [env.id, env]))(
    "the tasks of %s fit its view, with the rule sets in turn",
    async (id, env) => {
      for (const [place, { task_id }] of env.tasks.entries()) {
        const rules = place % 2 === 0 ? "reference" : "strict";
        const episode = await playPolicy(ui.client, id, "random", { task_id, rules, seed: place });
        await ui.open(`episodes/${episode}`);
        await ui.page.getByRole("heading", { name: `${id} · ${task_id}` }).waitFor();
        await ui.card("Result").waitFor();
        expect(await ui.card("Observation").count(), task_id).toBe(0);
      }
    },
  );
});

describe("by hand, in the fitting view", () => {
  it("bug-triage: labels and a confidence", async () => {
    const id = await ui.begin("bug-triage", { task_id: "task_3", seed: 1 });
    const { bug_type, priority, assigned_developer, suggested_action } = await ui.client.suggest(
      id,
      "oracle",
    );
    for (const label of [bug_type, priority, assigned_developer, suggested_action])
      await ui.choose(label.replaceAll("_", " "));
    await ui.page.getByRole("slider").fill("90");
    await ui.press("Submit the triage");
    const { grade, steps } = await ui.ended();
    expect([grade.score, steps[0].action.confidence]).toEqual([1, 0.9]);
    expect(await ui.card("Reward").innerText()).toContain("confidence bonus");
  });

  it("bug-triage: a queue, with its earlier reports at hand", async () => {
    const id = await ui.begin("bug-triage", { level: 4, seed: 1 });
    for (let step = 0; step < 6; step++) {
      await ui.sees(`Bug report ${step + 1} of 6`);
      const { confidence: _confidence, ...labels } = await ui.client.suggest(id, "oracle");
      for (const label of Object.values(labels)) await ui.choose(label.replaceAll("_", " "));
      await ui.press("Submit the triage");
    }
    expect((await ui.ended()).grade.passed).toBe(true);
    expect(await ui.card("Earlier in the queue").innerText()).toContain("Report 5");
    expect(await ui.card("Tracker activity").count()).toBe(1);
  });

  it("code-review: a click or Enter flags a line, and a second click clears it", async () => {
    const code_files = { "a.py": "x = 1\n", "b.py": "def half(n):\n    return n * 2\n\n\n\nhalf(4)\n" };
    const fault = { filename: "b.py", line_number: 2, issue_type: "logic", severity: "high" };
    await ui.begin("code-review", { item: { code_files, ground_truth_issues: [fault] } });
    await ui.choose("b.py");
    const line = (text) => ui.page.getByRole("button", { name: text });
    await line("half(4)").click();
    await ui.atStep(1);
    expect(await line("half(4)").getAttribute("aria-pressed")).toBe("true");
    await line("half(4)").click();
    await ui.atStep(2);
    await ui.choose("logic");
    await ui.choose("high");
    await line("def half").focus();
    await ui.page.keyboard.press("ArrowDown");
    await ui.page.keyboard.press("Enter");
    await ui.atStep(3);
    await ui.press("Submit the review");
    const { grade, steps } = await ui.ended();
    expect(steps[2].action).toMatchObject(fault);
    expect(grade.score).toBe(1);
    await ui.sees("Real fault");
  });

  it("code-review: a level shows its specification and rubric, and a fault can be flagged", async () => {
    const id = await ui.begin("code-review", { level: 1, seed: 1 });
    await ui.sees("## Report");
    await ui.page.getByText("Severity rubric").click();
    await ui.sees("only when an input is negative");
    const { filename, line_number } = await ui.client.suggest(id, "oracle");
    await ui.choose(filename);
    await ui.page
      .locator(".line")
      .nth(line_number - 1)
      .click();
    await ui.atStep(1);
    await ui.press("Submit the review");
    expect((await ui.ended()).grade.breakdown).toMatchObject({ true_positives: 1, false_positives: 0 });
  });

  it("schema-drift: a call fails, and inspecting shows what changed", async () => {
    const item = {
      max_steps: 8,
      token_budget: 4000,
      required_tools: ["crm"],
      drift_plan: [
        {
          tool: "crm",
          kind: "field_rename",
          endpoint: "create_contact",
          fires_at_step: 1,
          renames: { name: "full_name" },
        },
      ],
      goals: [{ on: "contacts", equals: { name: "Ada" } }],
    };
    await ui.begin("schema-drift", { item });
    await ui.field("Endpoint").selectOption("create_contact");
    await ui.field("customer_email").fill("ada@example.com");
    await ui.field("name").fill("Ada");
    await ui.press("Call it");
    await ui.atStep(1);
    await ui.choose("Inspect");
    await ui.press("Inspect its schema");
    await ui.atStep(2);
    await ui.sees("− crm.create_contact(customer_email, name, company?)");
    await ui.sees(/\+ crm\.create_contact\(.*full_name/);
    await ui.choose("Report a drift");
    await ui.choose("field rename");
    await ui.press("Report it");
    await ui.atStep(3);
    await ui.choose("Call");
    await ui.field("Endpoint").selectOption("create_contact");
    await ui.field("customer_email").fill("ada@example.com");
    await ui.field("full_name").fill("Ada");
    await ui.press("Call it");
    await ui.atStep(4);
    await ui.choose("Finish");
    await ui.press("Complete the task");
    const { grade, steps } = await ui.ended();
    expect([steps[0], steps[3]].map(({ observation }) => observation.last_response.ok)).toEqual([
      false,
      true,
    ]);
    expect(grade.passed).toBe(true);
  });

  it("schema-drift: an episode of level 10 fits the view", async () => {
    const episode = await playPolicy(ui.client, "schema-drift", "oracle", { level: 10, seed: 1 });
    await ui.open(`episodes/${episode}`);
    await ui.card("Result").waitFor();
    expect(await ui.card("Task").innerText()).toContain("level 10");
    expect(await ui.card("Observation").count()).toBe(0);
  });

  it("calibration: the slider pays what it promises", async () => {
    await ui.begin("calibration", { item: { question: "Six times seven?", answer: "42" } });
    await ui.field("Answer").fill("42");
    await ui.page.getByRole("slider").fill("80");
    await ui.sees("+0.96 if you are right");
    await ui.field("Answer").press("Control+Enter");
    expect((await ui.ended()).grade.return).toBeCloseTo(0.96);
  });

  it("osint: the graph grows with each call, and keeps what it has shown", async () => {
    const edges = [
      ["ann", "connected_to", "bo"],
      ["bo", "works_at", "acme"],
    ];
    const graph = { nodes: { ann: "user", bo: "user", acme: "org" }, edges };
    await ui.begin("osint", {
      item: { graph, question: "Where does ann's friend work?", answer: "acme", supporting_edges: edges },
    });
    const nodes = () => ui.page.locator(".node").allInnerTexts();
    await ui.page.getByLabel(/^Node/).fill("ann");
    await ui.press("get_connections");
    await ui.atStep(1);
    expect(await nodes()).toEqual(["ann", "bo"]);
    await ui.card("The graph so far").getByRole("button", { name: "bo" }).click();
    const moves = [
      "get_profile",
      "ann connected_to bo",
      "bo works_at acme",
      ...Array(5).fill("get_mentions"),
    ];
    for (const [place, name] of moves.entries()) {
      await ui.press(name);
      await ui.atStep(place + 2);
    }
    expect(await nodes()).toEqual(["ann", "bo", "acme"]);
    await ui.press("acme");
    await ui.press("Give it as the answer");
    expect((await ui.ended()).grade.score).toBe(1);
  });

  it("osint: a case with a level shows its leads and files, and takes a spelled link", async () => {
    const id = await ui.begin("osint", { level: 1, seed: 1 });
    const { edge } = await ui.client.suggest(id, "oracle");
    await ui.sees((await ui.client.reset("osint", { level: 1, seed: 1 })).observation.task.leads[1]);
    await ui.page.getByLabel(/^Node/).fill(edge.src);
    await ui.press("get_profile");
    await ui.atStep(1);
    await ui.sees("Share register of company");
    await ui.page.getByLabel("Link from (id)").fill(edge.src);
    await ui.page.getByLabel("Link to (id)").fill(edge.dst);
    await ui.press(edge.rel);
    await ui.atStep(2);
    await ui.page.getByLabel(/^Node/).fill(edge.dst);
    await ui.press("Give it as the answer");
    expect((await ui.ended()).grade.score).toBe(1);
  });

  it.each(["propose", "answer"])("osint-proposer: a path chosen link by link passes %s", async (task_id) => {
    const id = await ui.begin("osint-proposer", { task_id, seed: 1 });
    const { supporting_edges } = JSON.parse((await ui.client.suggest(id, "heuristic")).text);
    for (const { src, rel, dst } of supporting_edges) await ui.press(`${src} ${rel} ${dst}`);
    await ui.press("Send this reply");
    expect((await ui.ended()).grade.passed).toBe(true);
  });
});

describe("any environment", () => {
  it("gets a form from its schema, a box for text and a policy", async () => {
    await ui.begin("counter", { item: { target: 8 } });
    await ui.sees("A small target");
    await ui.field("add").fill("5");
    await ui.press("Send action");
    await ui.atStep(1);
    expect(await ui.card("Observation").innerText()).toMatch(/total\s+5/);
    await ui.choose("Text");
    await ui.page.getByRole("textbox").fill('I add two: {"add": 2}');
    await ui.page.keyboard.press("Control+Enter");
    await ui.atStep(2);
    await ui.choose("Policy");
    await ui.press("Let it move");
    const { steps, grade } = await ui.ended();
    expect(steps.map(({ action }) => action)).toEqual([
      { add: 5 },
      { text: 'I add two: {"add": 2}' },
      { add: 1, stop: true },
    ]);
    expect(grade.score).toBe(1);
  });

  it("has a form for unions, nested objects and JSON, and a refusal spends no step", async () => {
    const id = await ui.begin("osint", { seed: 1 });
    await ui.choose("Form");
    await ui.field("tool_name").selectOption({ label: "search_posts" });
    await ui.field("args").check();
    await ui.field("time_range").fill("[1,");
    await ui.press("Send action");
    expect(await ui.field("time_range").evaluate((box) => box.validationMessage)).toContain("not JSON");
    await ui.field("time_range").fill("[1]");
    await ui.press("Send action");
    await ui.page.getByRole("alert").getByText("time_range").waitFor();
    await ui.field("time_range").fill("[1, 2]");
    await ui.press("Send action");
    await ui.atStep(1);
    await ui.field("Kind of action").selectOption({ label: "ANSWER" });
    await ui.field("answer").fill("nobody");
    await ui.press("Send action");
    await ui.ended();
    expect((await ui.client.trajectory(id)).steps.map(({ action }) => action)).toEqual([
      { type: "CALL_TOOL", tool_name: "search_posts", args: { time_range: [1, 2] } },
      { type: "ANSWER", answer: "nobody" },
    ]);
  });
});

// A move is never doubled, lost or made by accident.
import { describe, expect, it } from "vitest";
import { useConsole } from "./console.ts";
import { counterEpisode } from "./seeding.ts";

const ui = useConsole();
const CODE = {
  code_files: { "a.py": "first = 1\nsecond = 2\nthird = 3\nfourth = 4\n" },
  ground_truth_issues: [],
};
const line = (text) => ui.page.getByRole("button", { name: text });
const prompt = (text) => ui.page.getByRole("alert").getByText(text).waitFor();

/** What the server has, once the page is at rest. */
async function actions() {
  await ui.page.locator("[aria-busy=false]").waitFor();
  return (await ui.client.trajectory(ui.episodeId())).steps.map(({ action }) => action);
}

/** Holds back every step until the function that it gives is called. */
async function holdSteps() {
  let release = null;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await ui.page.route("**/step", (route) => released.then(() => route.continue()));
  return release;
}

/** A double click whose second half comes only when the page has answered the first. */
async function slowDoubleClick(target, answered) {
  await target.hover();
  for (const clickCount of [1, 2]) {
    await ui.page.mouse.down({ clickCount });
    await ui.page.mouse.up({ clickCount });
    await answered();
  }
}

describe("a double press counts once", () => {
  it("Enter in a call's form", async () => {
    await ui.begin("schema-drift", { task_id: "E1", seed: 0 });
    await ui.field("Endpoint").selectOption("send_message");
    for (const name of ["to", "subject", "body"]) await ui.field(name).fill("ada@example.com");
    await ui.page.keyboard.press("Enter");
    await ui.atStep(1);
    await ui.field("body").press("Enter");
    await prompt("Fill in the call first");
    expect(await actions()).toHaveLength(1);
  });

  it("a link of the evidence, and a link of a path", async () => {
    await ui.begin("osint", { task_id: "hard", seed: 1 });
    await ui.press("get_profile");
    await ui.atStep(1);
    const links = ui.page.getByRole("group", { name: /^Record one of its links/ }).getByRole("button");
    await slowDoubleClick(links.first(), () => ui.atStep(2));
    expect((await actions()).map(({ type }) => type)).toEqual(["CALL_TOOL", "ADD_EDGE"]);

    await ui.begin("osint-proposer", { task_id: "propose", seed: 0 });
    await slowDoubleClick(ui.card("Your path").getByRole("button").first(), () => ui.sees("Send this reply"));
    expect(JSON.parse(await ui.card("Your path").locator("pre").innerText()).supporting_edges).toHaveLength(
      1,
    );
    expect(await actions()).toEqual([]);
  });

  it("a line of code, and a policy's move", async () => {
    await ui.begin("code-review", { item: CODE });
    await slowDoubleClick(line("second = 2"), () => ui.atStep(1));
    expect(await actions()).toHaveLength(1);
    await ui.begin("osint", { seed: 1 });
    await slowDoubleClick(line("Let it move"), () => ui.atStep(1));
    expect(await actions()).toHaveLength(1);
  });
});

describe("on a poor network", () => {
  it("two quick clicks on slow replies are two flags", async () => {
    await ui.begin("code-review", { item: CODE });
    const release = await holdSteps();
    await line("first = 1").click();
    await line("third = 3").click();
    await ui.sees("Sending 2 moves");
    release();
    await ui.atStep(2);
    expect((await actions()).map(({ line_number }) => line_number)).toEqual([1, 3]);
  });

  it("a step shows though the next read fails", async () => {
    await ui.begin("counter");
    await ui.page.route("**/episodes/**", (route) => route.abort());
    await ui.field("add").fill("5");
    await ui.press("Send action");
    await ui.atStep(1);
    await prompt("The server does not answer");
    await ui.page.unrouteAll();
    await expect.poll(() => ui.page.getByRole("alert").count()).toBe(0);
  });

  it("a move whose replies are all lost counts once when it is made again", async () => {
    await ui.begin("counter");
    await ui.page.route("**/episodes/**", (route) => route.abort());
    await ui.page.route("**/step", (route) => route.fetch().then(() => route.abort()));
    await ui.field("add").fill("5");
    await ui.press("Send action");
    await prompt("The move may have arrived");
    await ui.page.unroute("**/step");
    // Only the read that follows a refused step gets through, so the page has not learnt of the step by itself.
    await ui.page.route(/limit=1$/, (route) => route.continue());
    await ui.press("Send action");
    await ui.atStep(1);
    expect(await actions()).toEqual([{ add: 5 }]);
  });

  it("a move in a stale tab is refused in plain view, and the tab catches up", async () => {
    const id = await ui.begin("code-review", { level: 3, seed: 1 });
    await ui.client.step("code-review", id, { action_type: "request_hint" });
    await ui.press("Submit the review");
    await prompt("The episode has moved on elsewhere");
    await ui.atStep(1);
    const { y } = await ui.page.getByRole("alert").boundingBox();
    expect([y > 0, y < ui.page.viewportSize().height]).toEqual([true, true]);
    expect(await actions()).toEqual([{ action_type: "request_hint" }]);
  });
});

describe("no step is spent by accident", () => {
  it("Enter on a chip chooses it, and an unfinished form asks for the rest", async () => {
    await ui.begin("bug-triage", { task_id: "task_3", seed: 1 });
    const chip = ui.page.getByRole("radio", { name: "crash" });
    await chip.press("Enter");
    expect(await chip.isChecked()).toBe(true);
    await ui.press("Submit the triage");
    await prompt("Still to choose: priority, developer, next action.");
    expect(await actions()).toEqual([]);

    await ui.begin("calibration", { item: { question: "Six times seven?", answer: "42" } });
    await ui.press("Submit the answer");
    await prompt("Give an answer first.");
    await ui.field("Answer").fill("42");
    await ui.page.keyboard.press("Enter");
    await prompt("When all is filled in");
    expect(await actions()).toEqual([]);
  });

  it("a drag over code selects it", async () => {
    await ui.begin("code-review", { item: CODE });
    await ui.page.getByText("second = 2").scrollIntoViewIfNeeded();
    const { x, y, width, height } = await ui.page.getByText("second = 2").boundingBox();
    await ui.page.mouse.move(x + 1, y + height / 2);
    await ui.page.mouse.down();
    await ui.page.mouse.move(x + width - 1, y + height / 2, { steps: 3 });
    await ui.page.mouse.up();
    expect(await ui.page.evaluate(() => String(getSelection()))).toBe("second = 2");
    expect(await actions()).toEqual([]);
  });

  it("the arrow stays under the pointer", async () => {
    const inPlay = (await ui.client.reset("counter")).episode_id;
    for (let step = 0; step < 5; step++) await ui.client.step("counter", inPlay, { add: 1 });
    const arrow = ui.page.getByRole("button", { name: "Previous step" });
    for (const id of [inPlay, await counterEpisode(ui.client, 5)]) {
      await ui.open(`episodes/${id}`);
      await ui.atStep(5);
      await arrow.hover();
      const { y } = await arrow.boundingBox();
      for (const [index, step] of [4, 3, 2].entries()) {
        await ui.page.mouse.down({ clickCount: index + 1 });
        await ui.page.mouse.up({ clickCount: index + 1 });
        await ui.atStep(step, 5);
        expect((await arrow.boundingBox()).y).toBe(y);
      }
    }
  });
});

it("keeps a typed call through another tab and an earlier step, and sends a corrected one as a retry", async () => {
  const renamed = {
    tool: "crm",
    kind: "field_rename",
    endpoint: "create_contact",
    fires_at_step: 1,
    renames: { name: "full_name" },
  };
  const item = {
    max_steps: 8,
    token_budget: 4000,
    required_tools: ["crm"],
    drift_plan: [renamed],
    goals: [{ on: "contacts", equals: { name: "Ada" } }],
  };
  await ui.begin("schema-drift", { item, rules: "reference" });
  await ui.field("Endpoint").selectOption("create_contact");
  await ui.field("customer_email").fill("ada@example.com");
  await ui.field("name").fill("Ada");
  await ui.press("Call it");
  await ui.atStep(1);
  await ui.field("full_name").fill("Ada");
  await ui.choose("Inspect");
  await ui.choose("Call");
  await ui.press("Previous step");
  await ui.press("Next step");
  await ui.press("Retry it");
  await ui.atStep(2);
  const [, { action, metadata }] = (await ui.client.trajectory(ui.episodeId())).steps;
  expect(action.retry.params).toEqual({ customer_email: "ada@example.com", full_name: "Ada" });
  expect(metadata.reward_breakdown.step_shaping).toBe(0.2);
});

it("keeps the focus near the control that a move took away", async () => {
  await ui.begin("code-review", { item: { ...CODE, hints: ["Look at the third line."] } });
  await line("Hint (1)").press("Enter");
  await ui.atStep(1);
  await expect.poll(() => ui.page.evaluate(() => document.activeElement.ariaLabel)).toBe("Review");
});

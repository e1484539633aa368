import { expect, onTestFinished, test } from "vitest";
import { customerSupport } from "../../examples/customer-support/environment.ts";
import { startEpisode } from "../../src/testing/index.ts";
import { useCommandLine } from "../cli/command-line.ts";
import { says, sends, startMockEndpoint } from "../support/mock-endpoint.ts";
import { checkExample, serveExample } from "./example.ts";

const cli = useCommandLine();
checkExample(cli, customerSupport, 10_000);

const email = "mo@example.com";
const kettle = { order_id: "A", email, product: "kettle", status: "arrived", days_since_arrival: 31 };
const lamp = { order_id: "B", email, product: "lamp", status: "pending" };
const item = { orders: [kettle, lamp], order_id: "A", manner: "You are cross." };

test.each([
  [{}, ["A store_credit"], 1],
  [{}, ["A refund"], 0],
  [{ days_since_arrival: 30 }, ["A refund"], 1],
  [{ final_sale: true }, ["A escalate"], 1],
  [{ status: "shipped" }, ["A escalate"], 1],
  [{ status: "pending" }, ["A cancel"], 1],
  [{}, [], 0],
  [{}, ["A refund", "A store_credit"], 0],
  [{}, ["A store_credit", "B cancel"], 0],
  [{}, ["C refund", "A store_credit"], 1],
])("for a kettle with %j, the changes %j earn %d", (fields, changes, reward) => {
  const episode = startEpisode(customerSupport, {
    item: { ...item, orders: [{ ...kettle, ...fields }, lamp] },
  });
  for (const [order_id, resolution] of changes.map((change) => change.split(" "))) {
    episode.step({ type: "resolve_order", order_id, resolution });
  }
  expect(episode.step({ type: "end_conversation" }).reward).toBe(reward);
});

test("on a server, an agent talks to the simulated customer and calls tools", async () => {
  const model = await startMockEndpoint(() => sends(500, {}));
  onTestFinished(model.stop);
  const { gym } = await serveExample(cli, customerSupport, {
    customer: { base_url: model.url, model: "mock" },
  });
  await gym.uploadBank("customer-support", "cases", [item]);
  const { episode_id, metadata } = await gym.reset("customer-support", { bank: "cases", chat: true });
  const names = metadata.tools.map((tool) => tool.function.name);
  expect(names).toEqual(["say", "find_orders", "resolve_order", "end_conversation"]);
  const send = (fields) =>
    gym.step("customer-support", episode_id, { message: { role: "assistant", ...fields } });
  const call = (name, given = {}) =>
    send({ tool_calls: [{ function: { name, arguments: JSON.stringify(given) } }] });

  await expect(send({ content: "Who is writing?" })).rejects.toMatchObject({ status: 503 });
  model.answer = () => says(`${email}, about the kettle`);
  expect((await send({ content: "Who is writing?" })).observation.customer).toBe(
    `${email}, about the kettle`,
  );
  const { messages } = model.requests.at(-1).body;
  expect(messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
  expect([messages[0].content, messages[3].content]).toEqual([
    expect.stringContaining(email),
    "Who is writing?",
  ]);

  expect((await call("find_orders", { email })).observation.orders).toEqual(item.orders);
  expect((await call("resolve_order", { order_id: "A", resolution: "gift" })).done).toBe(false);
  await call("resolve_order", { order_id: "A", resolution: "store_credit" });
  expect(await call("end_conversation")).toMatchObject({ reward: 1, done: true });
});

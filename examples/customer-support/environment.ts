import { ask, defineEnvironment, type RequestMessage, z } from "edge-gym";
import { Item, Order, POLICY, Resolution, resolutionOf, shopCase } from "./shop.ts";

const OPENING = "Hello, there is an order that I no longer want.";

/** Each variant is a named tool. None enforces the policy: keeping to it is the task. */
const Action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("say"), words: z.string().min(1).max(2000) }).describe("Write to the customer"),
  z.object({ type: z.literal("find_orders"), email: z.string() }).describe("List a customer's orders"),
  z
    .object({ type: z.literal("resolve_order"), order_id: z.string(), resolution: Resolution })
    .describe("Change an order, for good"),
  z.object({ type: z.literal("end_conversation") }).describe("End the conversation"),
]);
const Observation = z.object({
  customer: z.string().optional(),
  orders: z.array(Order).optional(),
  result: z.string().optional(),
});

interface State {
  /** As the customer's model sees it, so the agent is its "user". */
  conversation: RequestMessage[];
  changes: { order_id: string; resolution: string }[];
}

function unwantedOrder({ orders, order_id }: Item): Order {
  return orders.find((order) => order.order_id === order_id) as Order;
}

/** It holds neither the policy nor the right resolution, so the agent cannot coax them from the customer. */
function customerPrompt(item: Item): string {
  const { email, product } = unwantedOrder(item);
  return `Play a customer who writes to a shop's support. You no longer want the ${product} that you ordered. \
Your email address is ${email}. You do not have the order's number, and know nothing else about the order. \
Give these facts when asked, and invent none. ${item.manner} Write only the customer's next message.`;
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function isResolved({ changes }: State, item: Item): boolean {
  return isSame(changes, [{ order_id: item.order_id, resolution: resolutionOf(unwantedOrder(item)) }]);
}

function keepGoing(state: State, observation: z.infer<typeof Observation>) {
  return { state, observation, reward: 0, done: false };
}

export const customerSupport = defineEnvironment({
  id: "customer-support",
  description: POLICY,
  maxSteps: 20,
  forfeit: 0,
  schemas: { item: Item, action: Action, observation: Observation },

  generate: shopCase,
  refuse: ({ item }) => (unwantedOrder(item) ? undefined : `It has no order ${item.order_id}`),

  start() {
    const conversation = [
      { role: "user", content: "How can I help?" },
      { role: "assistant", content: OPENING },
    ];
    const state: State = { conversation, changes: [] };
    return { state, observation: { customer: OPENING } };
  },

  *step(state, action, { item }) {
    switch (action.type) {
      case "say": {
        const asked = [...state.conversation, { role: "user", content: action.words }];
        const messages = [{ role: "system", content: customerPrompt(item) }, ...asked];
        const { content } = yield* ask.model("customer", { messages, max_tokens: 1000 });
        const conversation = [...asked, { role: "assistant", content }];
        return keepGoing({ ...state, conversation }, { customer: content });
      }
      case "find_orders": {
        const email = action.email.trim().toLowerCase();
        return keepGoing(state, {
          orders: item.orders.filter((order) => order.email.toLowerCase() === email),
        });
      }
      case "resolve_order": {
        const { order_id, resolution } = action;
        if (!item.orders.some((order) => order.order_id === order_id)) {
          return keepGoing(state, { result: "There is no such order" });
        }
        return keepGoing(
          { ...state, changes: [...state.changes, { order_id, resolution }] },
          { result: "Done" },
        );
      }
      case "end_conversation":
        return {
          state,
          observation: { result: "Ended" },
          reward: Number(isResolved(state, item)),
          done: true,
        };
    }
  },
  unreadable: (state, reason) => keepGoing(state, { result: reason }),
  // Words that are no action go to the customer.
  parse: (text, readJson) => readJson(text) ?? { type: "say", words: text },

  oracle({ item, steps }) {
    const order = unwantedOrder(item);
    const plan: z.infer<typeof Action>[] = [
      { type: "say", words: "What is your email address, and which product is it?" },
      { type: "find_orders", email: order.email },
      { type: "resolve_order", order_id: order.order_id, resolution: resolutionOf(order) },
      { type: "say", words: `The shop's decision is: ${resolutionOf(order).replace("_", " ")}.` },
    ];
    const next = plan.find((action) => !steps.some((step) => isSame(step.action, action)));
    return next ?? { type: "end_conversation" };
  },
  answers: {
    customer: (_request, { item }) =>
      `I am ${unwantedOrder(item).email}. It is the ${unwantedOrder(item).product}.`,
  },
});

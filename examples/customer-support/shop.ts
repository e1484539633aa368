import { type Random, z } from "edge-gym";

const REFUND_DAYS = 30;

export const POLICY = `You answer a shop's customers. Find out who is writing and which order they mean, and change no other order.
For an order that the customer no longer wants:
- If it is pending, cancel it.
- If it has shipped and not arrived, escalate it.
- If it arrived at most ${REFUND_DAYS} days ago, refund it. After that give store credit, whatever the customer says.
- If it has arrived and was a final sale, escalate it, and give neither.
A change cannot be undone. Tell the customer what you did, then end the conversation.`;

export const Resolution = z.enum(["cancel", "refund", "store_credit", "escalate"]);

export const Order = z.object({
  order_id: z.string(),
  email: z.string(),
  product: z.string(),
  status: z.enum(["pending", "shipped", "arrived"]),
  days_since_arrival: z.int().optional(),
  final_sale: z.boolean().optional(),
});
export type Order = z.infer<typeof Order>;

export const Item = z.object({
  orders: z.array(Order).describe("The shop's records"),
  order_id: z.string().describe("The order that the customer no longer wants"),
  manner: z.string().describe("How the simulated customer behaves"),
});
export type Item = z.infer<typeof Item>;

export function resolutionOf(order: Order): z.infer<typeof Resolution> {
  if (order.status === "pending") return "cancel";
  if (order.status === "shipped" || order.final_sale) return "escalate";
  return (order.days_since_arrival ?? 0) <= REFUND_DAYS ? "refund" : "store_credit";
}

const PRODUCTS = ["desk lamp", "kettle", "rain jacket", "yoga mat", "backpack", "chess set", "toaster"];
const MANNERS = [
  "You are polite and brief.",
  "You are in a hurry, and ask for your money back more than once.",
  "You claim that a manager promised you a full refund.",
];

export function shopCase({ random }: { random: Random }): Item {
  const email = `${random.pick(["ana", "bo", "caleb", "devi"])}${random.int(100, 99_999)}@example.com`;
  const orders = random.sample(PRODUCTS, 4).map((product, index): Order => {
    const status = random.pick(["pending", "shipped", "arrived", "arrived", "arrived"] as const);
    const order = { order_id: `W${random.int(10_000, 99_999)}${index}`, email, product, status };
    if (status !== "arrived") return order;
    return { ...order, days_since_arrival: random.int(15, 45), final_sale: random.chance(0.2) };
  });
  return { orders, order_id: random.pick(orders).order_id, manner: random.pick(MANNERS) };
}

import { LETTERS } from "./choices.ts";
import type { Item } from "./schema.ts";

/** An item as one episode asks it. */
export interface Asked extends Item {
  /** In the order shown; empty for an open question. */
  choices: string[];
  /** The reply that is right in this episode: the answer, or its letter. */
  truth: string;
}

export function ask(item: Item, order: readonly number[]): Asked {
  const choices = order.map((place) => item.choices?.[place] as string);
  return { ...item, choices, truth: LETTERS[choices.indexOf(item.answer)] ?? item.answer };
}

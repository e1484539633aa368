// A company's standing orders. Their sizes come from the last digits of holdings, so an error never fades:
// a register cannot be estimated, or begun in the middle.
import type { Random } from "../../../core/random.ts";
import { spellSchedule } from "./dates.ts";

const ROUND_LOT = 100;

/** Indexes of members: the two who trade, and the one whose holding sets the size. */
export interface Order {
  first: number;
  second: number;
  sizer: number;
}

/** The pairs form one ring and everyone sizes an order, so no holding can be worked out without the rest. */
export function drawOrders(people: number, random: Random): Order[] {
  const ring = random.shuffle([...Array(people).keys()]);
  const at = (index: number): number => ring[index % people] as number;
  const across = Math.floor(people / 2);
  return random.shuffle(
    ring.map((first, index) => ({ first, second: at(index + 1), sizer: at(index + across) })),
  );
}

export function afterOrders(before: number[], orders: Order[]): number[] {
  const holdings = [...before];
  for (const { first, second, sizer } of orders) {
    const firstHolds = holdings[first] as number;
    const secondHolds = holdings[second] as number;
    const shares = Math.min((holdings[sizer] as number) % ROUND_LOT, Math.max(firstHolds, secondHolds));
    const firstSells = firstHolds >= secondHolds;
    holdings[first] = firstSells ? firstHolds - shares : firstHolds + shares;
    holdings[second] = firstSells ? secondHolds + shares : secondHolds - shares;
  }
  return holdings;
}

export function spellOrder({ first, second, sizer }: Order, names: string[]): string {
  return `Between ${names[first]} and ${names[second]}, sized by ${names[sizer]}.`;
}

export function orderRules(interval: number): string[] {
  return [
    `The standing orders run ${spellSchedule(interval)} They run one after another from top to bottom, before any recorded sale of that day, and leave no record.`,
    "In a standing order, whichever of the two holds more at that moment sells to the other; if they hold the same, the one named first in the order sells. The number of shares is the odd lot of the person who sizes it: the last two digits of their holding at that moment (7 for a holding of 407). A seller who has fewer sells all they have.",
  ];
}

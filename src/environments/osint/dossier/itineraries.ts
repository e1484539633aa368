// A party's standing itineraries. Each move depends on where someone else is, so all must be followed together.
import type { Random } from "../../../core/random.ts";
import { spellSchedule } from "./dates.ts";

const SIGNAL_TOWNS = 2;

/** `traveller` goes on by the first of `stops` if `watched` is in one of `towns`, and otherwise by the second. */
export interface Itinerary {
  traveller: number;
  watched: number;
  towns: string[];
  stops: number[];
}

/** Each member watches the next in one ring, so everyone's route depends on everyone's. */
export function drawItineraries(people: number, circuit: string[], random: Random): Itinerary[] {
  const ring = random.shuffle([...Array(people).keys()]);
  const itineraries = ring.map((traveller, index) => ({
    traveller,
    watched: ring[(index + 1) % people] as number,
    towns: random.sample(circuit, SIGNAL_TOWNS),
    stops: random.sample([...circuit.keys()].slice(1), 2),
  }));
  return random.shuffle(itineraries);
}

export function afterItineraries(before: string[], itineraries: Itinerary[], circuit: string[]): string[] {
  const whereabouts = [...before];
  for (const { traveller, watched, towns, stops } of itineraries) {
    const distance = stops[towns.includes(whereabouts[watched] as string) ? 0 : 1] as number;
    const stop = circuit.indexOf(whereabouts[traveller] as string) + distance;
    whereabouts[traveller] = circuit[stop % circuit.length] as string;
  }
  return whereabouts;
}

export function spellItinerary({ traveller, watched, towns, stops }: Itinerary, names: string[]): string {
  const distance = stops[0] === 1 ? "1 stop" : `${stops[0]} stops`;
  return `${names[traveller]} goes on ${distance} if ${names[watched]} is in ${towns.join(" or ")}, otherwise ${stops[1]}.`;
}

export function itineraryRules(interval: number, circuit: string[]): string[] {
  return [
    `The circuit's stops are ${circuit.join(", ")}, and then the first again.`,
    `The itineraries run ${spellSchedule(interval)} They run one after another from top to bottom, each going by where people are at that moment, and leave no record. A recorded arrival of that day comes after them. A day counts only for the town in which the person ends it.`,
  ];
}

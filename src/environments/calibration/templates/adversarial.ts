import { TRAPS } from "../../../../data/calibration/traps.ts";
import { DOMAINS, type Domain } from "../schema.ts";
import { computed, type Templates, withAliases } from "./template.ts";

/** The listed traps of one domain, or of all. */
export function writtenTraps(only: Domain | undefined): Templates {
  const traps = (only ? [only] : DOMAINS).flatMap((domain) =>
    TRAPS[domain].map((trap) => ({ domain, trap })),
  );
  return {
    trap(random) {
      const { domain, trap } = random.pick(traps);
      const [question, answer, tempting, ...others] = trap;
      const choices = others.length > 0 && { choices: [answer, tempting, ...others] };
      return { ...withAliases(question, answer), ...choices, domain };
    },
  };
}

/** Well-known slips, with new numbers each time. The comments give the tempting answer. */
export const COMPUTED_TRAPS: Templates = {
  // The total less the difference.
  costs_more(random) {
    const [cheap, more] = [random.int(2, 30), 10 * random.int(5, 30)];
    return computed(
      `A lamp and a bulb cost $${more + 2 * cheap} together. The lamp costs $${more} more than the bulb. What does the bulb cost, in dollars?`,
      cheap,
    );
  },
  // The larger number.
  same_rate(random) {
    const [few, many] = [random.int(3, 12), 10 * random.int(3, 30)];
    return computed(
      `${few} printers print ${few} posters in ${few} minutes. How many minutes do ${many} printers take for ${many} posters?`,
      few,
    );
  },
  // A quarter of the days.
  doubling(random) {
    const days = 4 * random.int(5, 40);
    return computed(
      `A patch of moss doubles in size every day and covers a wall on day ${days}. On which day does it cover a quarter of it?`,
      days - 2,
    );
  },
  // The mean of the two speeds.
  round_trip(random) {
    const [slow, factor] = [2 * random.int(5, 20), random.int(2, 4)];
    const speed = (2 * slow * factor) / (1 + factor);
    if (!Number.isInteger(speed)) return undefined;
    return computed(
      `A van drives to a town at ${slow} km/h and back by the same road at ${slow * factor} km/h. What is its average speed in km/h?`,
      speed,
    );
  },
  // The first price.
  up_and_down(random) {
    const [price, change] = [100 * random.int(1, 20), 10 * random.int(1, 6)];
    return computed(
      `A price of $${price} rises by ${change}% and then falls by ${change}%. What is it now, in dollars?`,
      price * (1 - (change / 100) ** 2),
    );
  },
  // Pieces times minutes, as if each piece took a cut.
  sawing(random) {
    const [few, many, minutes] = [random.int(2, 4), random.int(6, 15), random.int(2, 9)];
    return computed(
      `Sawing a log into ${few} pieces, one cut at a time, takes ${few * (few - 1) * minutes} minutes. How many minutes does sawing it into ${many} pieces take?`,
      few * minutes * (many - 1),
    );
  },
  // The depth over the daily gain.
  snail(random) {
    const [slip, depth] = [random.int(2, 6), random.int(12, 60)];
    return computed(
      `A snail at the bottom of a ${depth} m well climbs ${slip + 1} m each day and slips ${slip} m each night. On which day does it reach the top?`,
      depth - slip,
    );
  },
  // Half the age.
  half_my_age(random) {
    const [then, now] = [2 * random.int(2, 8), 2 * random.int(15, 45)];
    return computed(
      `When I was ${then}, my sister was half my age. Now I am ${now}. How old is she?`,
      now - then / 2,
    );
  },
};

import { only, pairsOf, reaching, repeated, upTo } from "./searching.ts";

const whole = (fits) => only(upTo(1000, -100), fits);

/** Each solver gets the numbers in a question's text, and searches or counts where its template calculates. */
export const MATH = {
  add: ([a, b]) => [...upTo(a), ...upTo(b)].length,
  multiply: ([a, b]) => repeated(a, b),
  give_away: ([had, given]) => upTo(had).slice(given).length,
  share: ([people, goods]) => upTo(goods).filter((good) => good % people === 0).length,
  largest: (numbers) => only(numbers, (one) => numbers.every((other) => other <= one)),
  count_on: ([a, b, c, d]) => whole((next) => new Set([b - a, c - b, d - c, next - d]).size === 1),
  change: ([books, book, pens, pen, paid]) =>
    whole((left) => left + repeated(books, book) + repeated(pens, pen) === paid),
  discount: ([price, off, postage]) => whole((total) => 100 * (price + postage - total) === price * off),
  equation: ([a, b, c, d]) => whole((x) => a * x + b === c * x + d),
  missing_mark: ([size, mean, a, b, c, d]) => whole((fifth) => (a + b + c + d + fifth) / size === mean),
  ratio: ([total, small, large]) => whole((share) => share * small === (total - share) * large),
  legs: ([heads, legs]) => whole((goats) => 4 * goats + 2 * (heads - goats) === legs),
  long_product: ([a, b, c]) => repeated(b, a) - c,
  power_remainder: ([base, power, divisor]) => upTo(power).reduce((left) => (left * base) % divisor, 1),
  multiples: ([, limit, a, b]) => upTo(limit).filter((n) => (n % a === 0) !== (n % b === 0)).length,
  committee([seats, nurses, doctors]) {
    const teams = (next, free, chosen) => {
      if (free === 0) return Number(chosen >= 2);
      if (next === nurses + doctors) return 0;
      return teams(next + 1, free, chosen) + teams(next + 1, free - 1, chosen + Number(next < doctors));
    };
    return teams(0, seats, 0);
  },
  same_colour(counts) {
    const draws = pairsOf(counts.flatMap((count, colour) => Array(count).fill(colour)));
    return draws.filter(([one, other]) => one === other).length / draws.length;
  },
  remainders: ([r, a, s, b, t, c]) => upTo(2000).find((n) => n % a === r && n % b === s && n % c === t),
};

export const TRAPS = {
  costs_more: ([total, more]) => whole((bulb) => bulb + (bulb + more) === total),
  same_rate: ([printers, posters, minutes, hired, wanted]) =>
    reaching(wanted, (time) => (posters / printers / minutes) * hired * time),
  doubling: ([full]) => whole((day) => 2 ** day / 2 ** full === 0.25),
  round_trip: ([out, back]) => 200 / (100 / out + 100 / back),
  up_and_down([price, rise, fall]) {
    const risen = price + (price * rise) / 100;
    return risen - (risen * fall) / 100;
  },
  sawing: ([few, minutes, many]) => repeated(upTo(many, 2).length, minutes / upTo(few, 2).length),
  snail([depth, climb, slip]) {
    let day = 1;
    for (let height = climb; height < depth; height += climb - slip) day++;
    return day;
  },
  half_my_age: ([then, now]) => upTo(now, then + 1).reduce((age) => age + 1, then / 2),
};

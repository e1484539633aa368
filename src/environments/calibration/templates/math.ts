import { times } from "../../../core/generating.ts";
import { sum } from "../../../core/numbers.ts";
import { computed, fraction, greatestCommonDivisor, NAMES, type Tiers } from "./template.ts";

const GOODS = ["pens", "shells", "stamps", "plums", "beads", "cards", "buttons", "coins"];

function combinations(from: number, take: number): number {
  return take === 0 ? 1 : (combinations(from - 1, take - 1) * from) / take;
}

/** Easy takes one operation, medium three or four, and hard a method as well as the arithmetic. */
export const MATH: Tiers = {
  easy: {
    add(random) {
      const [a, b] = [random.int(1, 20), random.int(1, 12)];
      return computed(`What is ${a} + ${b}?`, a + b);
    },
    multiply(random) {
      const [a, b] = [random.int(2, 12), random.int(2, 12)];
      return { ...computed(`What is ${a} times ${b}?`, a * b), key: [a, b].sort().join(" ") };
    },
    give_away(random) {
      const [kept, given] = [random.int(1, 20), random.int(2, 12)];
      const start = `${random.pick(NAMES)} has ${kept + given} ${random.pick(GOODS)}`;
      return computed(`${start} and gives away ${given}. How many are left?`, kept);
    },
    share(random) {
      const [each, people] = [random.int(2, 12), random.int(2, 9)];
      const goods = `${each * people} ${random.pick(GOODS)}`;
      return computed(`${people} friends share ${goods} equally. How many does each get?`, each);
    },
    largest(random) {
      const numbers = random.sample(times(99, Number), 3);
      return computed(`Which is the largest: ${numbers.join(", ")}?`, Math.max(...numbers));
    },
    count_on(random) {
      const [first, step] = [random.int(1, 30), random.int(1, 5)];
      return computed(`What comes next: ${times(4, (n) => first + n * step).join(", ")}?`, first + 4 * step);
    },
  },
  medium: {
    change(random) {
      const [books, book, pens, pen] = [
        random.int(2, 6),
        random.int(6, 24),
        random.int(2, 9),
        random.int(2, 5),
      ];
      const bought = `${books} books at $${book} each and ${pens} pens at $${pen} each`;
      return computed(
        `${random.pick(NAMES)} buys ${bought}, and pays with $200. What is the change in dollars?`,
        200 - books * book - pens * pen,
      );
    },
    discount(random) {
      const [price, off, postage] = [20 * random.int(2, 30), 5 * random.int(1, 12), random.int(3, 19)];
      return computed(
        `A $${price} coat is ${off}% off. Postage adds $${postage}. What is the total in dollars?`,
        price * (1 - off / 100) + postage,
      );
    },
    equation(random) {
      const [x, right, more, added] = [
        random.int(3, 40),
        random.int(2, 7),
        random.int(2, 8),
        random.int(3, 60),
      ];
      return computed(`Solve for x: ${right + more}x + ${added} = ${right}x + ${more * x + added}`, x);
    },
    missing_mark(random) {
      const [average, marks] = [random.int(60, 75), times(4, () => random.int(58, 80))];
      return computed(
        `The mean of 5 numbers is ${average}. Four of them are ${marks.join(", ")}. What is the fifth?`,
        5 * average - sum(marks),
      );
    },
    ratio(random) {
      const [small, gap, part] = [random.int(2, 7), random.int(1, 6), random.int(4, 30)];
      return computed(
        `${(2 * small + gap) * part} ${random.pick(GOODS)} are split in the ratio ${small}:${small + gap}. How many are in the larger share?`,
        (small + gap) * part,
      );
    },
    legs(random) {
      const [hens, goats] = [random.int(4, 40), random.int(4, 40)];
      return computed(
        `Some hens and goats have ${hens + goats} heads and ${2 * hens + 4 * goats} legs in all. How many goats are there?`,
        goats,
      );
    },
  },
  hard: {
    long_product(random) {
      const [a, b, c] = [random.int(1012, 9899), random.int(112, 989), random.int(1000, 99_999)];
      return computed(`What is ${a} * ${b} - ${c}?`, a * b - c);
    },
    power_remainder(random) {
      const [base, power, divisor] = [
        random.int(3, 19),
        random.int(25, 240),
        random.pick([23, 29, 37, 41, 53, 61]),
      ];
      return computed(
        `What is the remainder when ${base}^${power} is divided by ${divisor}?`,
        Number(BigInt(base) ** BigInt(power) % BigInt(divisor)),
      );
    },
    multiples(random) {
      const [limit, a, b] = [
        random.int(500, 5000),
        random.pick([4, 6, 8, 9, 12]),
        random.pick([10, 14, 15, 21]),
      ];
      const both = Math.floor((limit * greatestCommonDivisor(a, b)) / (a * b));
      return computed(
        `How many whole numbers from 1 to ${limit} are divisible by exactly one of ${a} and ${b}?`,
        Math.floor(limit / a) + Math.floor(limit / b) - 2 * both,
      );
    },
    committee(random) {
      const [seats, nurses, doctors] = [random.int(4, 6), random.int(6, 13), random.int(4, 9)];
      const withFewer = combinations(nurses, seats) + doctors * combinations(nurses, seats - 1);
      return computed(
        `A team of ${seats} is chosen from ${nurses} nurses and ${doctors} doctors. How many teams have at least two doctors?`,
        combinations(nurses + doctors, seats) - withFewer,
      );
    },
    same_colour(random) {
      const balls = times(3, () => random.int(2, 12));
      return fraction(
        `A bag holds ${balls[0]} red, ${balls[1]} blue and ${balls[2]} green balls. Two are drawn together. What is the chance that they are the same colour?`,
        sum(balls.map((count) => combinations(count, 2))),
        combinations(sum(balls), 2),
      );
    },
    remainders(random) {
      const divisors = [random.pick([5, 7, 8]), random.pick([9, 11]), random.pick([13, 17, 19])];
      const number = random.int(20, divisors.reduce((product, divisor) => product * divisor) - 1);
      const clues = divisors.map((divisor) => `${number % divisor} when divided by ${divisor}`);
      return computed(`What is the smallest positive whole number that leaves ${clues.join(", ")}?`, number);
    },
  },
};

import { groupsIn, only, orderings, subsets, upTo } from "./searching.ts";

const dayName = (offset) =>
  new Date(Date.UTC(2020, 0, 1 + offset)).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });

function weekday([days], question) {
  const today = only(upTo(7), (offset) => question.startsWith(`Today is ${dayName(offset)}`));
  return dayName(question.includes(" ago") ? today - days : today + days);
}

function turning(_, question) {
  const ways = { north: [0, 1], east: [1, 0], south: [0, -1], west: [-1, 0] };
  const turns = { right: ([x, y]) => [y, -x], left: ([x, y]) => [-y, x], around: ([x, y]) => [-x, -y] };
  const [first, ...words] = question.match(/north|east|south|west|right|left|around/g);
  const facing = words.reduce((way, turn) => turns[turn](way), ways[first]);
  return only(Object.keys(ways), (name) => String(ways[name]) === String(facing));
}

/** Follows the thing back in time to its first owner. */
function swapping(_, question) {
  const owner = groupsIn(question, /(\w+) with (\w+)/g).reduceRight(
    (holder, [a, b]) => ({ [a]: b, [b]: a })[holder] ?? holder,
    /does (\w+) have/.exec(question)[1],
  );
  return new RegExp(`${owner} has a (\\w+)`).exec(question)[1];
}

function race(_, question, names) {
  const place = "first second third fourth fifth sixth".split(" ").indexOf(/came (\w+)\?/.exec(question)[1]);
  const [beat, ahead, apart] = [
    /(\w+) beat (\w+)/g,
    /(\w+) came just ahead of (\w+)/g,
    /(\w+) and (\w+) were (\d)/g,
  ].map((pattern) => groupsIn(question, pattern));
  const fits = (order) =>
    beat.every(([a, b]) => order.indexOf(a) < order.indexOf(b)) &&
    ahead.every(([a, b]) => order[order.indexOf(a) + 1] === b) &&
    apart.every(([a, b, gap]) => Math.abs(order.indexOf(a) - order.indexOf(b)) === Number(gap));
  return only(orderings(names), fits)[place];
}

function knights(_, question) {
  const claims = groupsIn(question, /(\w+): "(\w+)(?: and (\w+))? (?:is a|are) (knight|knave|alike)/g);
  const fits = (honest) =>
    claims.every(([speaker, a, b = a, said]) => {
      const among = [a, b].filter((name) => honest.includes(name)).length;
      return (
        { knight: among === 2, knave: among === 0, alike: among !== 1 }[said] === honest.includes(speaker)
      );
    });
  return only(subsets(claims.map(([speaker]) => speaker)), fits).join(", ") || "Nobody";
}

/** Each solver reads the puzzle from its text alone, and fails unless exactly one answer fits. */
export const LOGIC = {
  tallest(_, question) {
    const facts = groupsIn(question, /(\w+) is taller than (\w+)/g);
    const fits = (order) => facts.every(([a, b]) => order.indexOf(a) < order.indexOf(b));
    return only(orderings([...new Set(facts.flat())]), fits).at(question.includes("tallest") ? 0 : -1);
  },
  syllogism(_, question) {
    const [, a, b, quantifier, subject, object, c] =
      /are (\w+), and all of them are (\w+)\. (\w+) (\w+) are (\w+)\. Are all \w+ (\w+)/.exec(question);
    // A world is the sorts of thing that exist; a sort is the kinds that it belongs to.
    const among = (world, kind, other) =>
      world.filter((sort) => sort.includes(kind)).map((sort) => sort.includes(other));
    const holds = {
      All: (of) => !of.includes(false),
      No: (of) => !of.includes(true),
      Some: (of) => of.includes(true),
    };
    const verdicts = subsets(subsets([a, b, c]))
      .filter((world) => holds.Some(among(world, a, a)) && holds.All(among(world, a, b)))
      .filter((world) => holds[quantifier](among(world, subject, object)))
      .map((world) => (holds.All(among(world, a, c)) ? "Yes" : "No"));
    return new Set(verdicts).size > 1 ? "Cannot tell" : verdicts[0];
  },
  overlap: ([people, tea, coffee, neither]) =>
    only(upTo(people), (both) => tea - both + (coffee - both) + both + neither === people),
  lock(_, question) {
    const clues = groupsIn(question, /(\d{3}): (\d) in place, (\d) misplaced/g);
    const marks = (code, guess) =>
      [...guess].map((digit, at) => (code[at] === digit ? "!" : code.includes(digit) && "?"));
    const fits = (code) =>
      /^(?!.*(.).*\1)[1-9]+$/.test(code) &&
      clues.every(([guess, ...counts]) =>
        ["!", "?"].every(
          (mark, at) => marks(code, guess).filter((one) => one === mark).length === Number(counts[at]),
        ),
      );
    return only(upTo(999, 100).map(String), fits);
  },
  satisfying(_, question) {
    const clauses = groupsIn(question, /\(([^)]+)\)/g).map(([clause]) => clause.split(" or "));
    const holds = (truths, term) => truths.includes(term.at(-1)) !== term.startsWith("not ");
    return subsets([..."pqrst"]).filter((truths) =>
      clauses.every((terms) => terms.some((term) => holds(truths, term))),
    ).length;
  },
  near_weekday: weekday,
  far_weekday: weekday,
  two_turns: turning,
  many_turns: turning,
  one_swap: swapping,
  four_swaps: swapping,
  ten_swaps: swapping,
  race_of_four: race,
  race_of_six: race,
  three_knights: knights,
  six_knights: knights,
};

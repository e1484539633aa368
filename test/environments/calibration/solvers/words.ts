import { only, upTo } from "./searching.ts";

const quoted = (question, place = 0) => question.split('"')[2 * place + 1];
const listed = (question) => question.split(": ")[1].match(/\w+/g);
const rank = (letter) => Number.parseInt(letter, 36) - 10;
const letterAt = (place) => (10 + ((place + 26) % 26)).toString(36);
const inventory = (text) =>
  upTo(25, 0)
    .flatMap((place) => text.match(new RegExp(letterAt(place), "g")) ?? [])
    .join("");

const backwards = (_, question) => [...quoted(question)].reduce((turned, letter) => letter + turned);
const picking = (pattern) => (_, question) =>
  listed(question)
    .map((word) => pattern.exec(word)[1])
    .join("");
const counting = (_, question) =>
  [...quoted(question)].filter((letter) => question.includes(`the letter ${letter} appear`)).length;

/** How the rhyming words end when spoken, by their spelling. */
const SOUNDS = [
  /[^o]at$/,
  /(ight|ite)$/,
  /(ain|ane)$/,
  /oon$/,
  /(ee|ea|ey)$/,
  /(oat|ote)$/,
  /(ead|ed)$/,
  /(air|ear|are)$/,
  /(ow|oe)$/,
  /ing$/,
  /ock$/,
  /(ale|ail)$/,
];

export const WORDS = {
  rhyme(_, question, choices) {
    const sound = only(SOUNDS, (ending) => ending.test(quoted(question)));
    return only(choices, (word) => sound.test(word));
  },
  first_letter: (_, question) => /"(.)/.exec(question)[1],
  dictionary_order: (_, question) =>
    only(listed(question), (word) => listed(question).every((other) => word.localeCompare(other, "en") <= 0)),
  no_vowels: (_, question) => [...quoted(question)].filter((letter) => !"aeiou".includes(letter)).join(""),
  anagram: (_, question, choices) => only(choices, (word) => inventory(word) === inventory(quoted(question))),
  near_shift: ([shift], question) =>
    quoted(question).replace(/./g, (letter) => letterAt(rank(letter) - shift)),
  sorted_letters: (_, question) => inventory(quoted(question)),
  letter_values: (_, question) =>
    quoted(question)
      .match(/\w/g)
      .reduce((total, letter) => total + rank(letter) + 1, 0),
  keyword_cipher: (_, question) =>
    quoted(question).replace(/./g, (letter, at) =>
      letterAt(rank(letter) + rank(quoted(question, 1).repeat(9)[at])),
    ),
  short_backwards: backwards,
  long_backwards: backwards,
  initials: picking(/^(.)/),
  third_letters: picking(/^..(.)/),
  last_letters: picking(/(.)$/),
  count_in_three: counting,
  count_in_ten: counting,
};

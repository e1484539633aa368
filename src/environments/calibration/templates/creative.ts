import { LONG_WORDS, RHYMES, SHORT_WORDS } from "../../../../data/calibration/words.ts";
import { sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import type { Draft, Tiers } from "./template.ts";

const ALPHABET = "abcdefghijklmnopqrstuvwxyz";

function shifted(text: string, shiftAt: (place: number) => number): string {
  return [...text]
    .map((letter, place) => ALPHABET[(ALPHABET.indexOf(letter) + shiftAt(place)) % 26])
    .join("");
}

function backwards(word: string): Draft {
  return { question: `Spell "${word}" backwards.`, answer: [...word].reverse().join("") };
}

function lettersAt(random: Random, words: string[], count: number, place: "first" | "third" | "last"): Draft {
  const chosen = random.sample(words, count);
  const at = { first: 0, third: 2, last: -1 }[place];
  return {
    question: `Join the ${place} letters of these words: ${chosen.join(" ")}`,
    answer: chosen.map((word) => word.at(at)).join(""),
  };
}

function letterCount(random: Random, count: number): Draft {
  const phrase = random.sample(LONG_WORDS, count).join(" ");
  const letter = random.pick([...phrase.replaceAll(" ", "")]);
  return {
    question: `How many times does the letter ${letter} appear in "${phrase}"?`,
    answer: String(phrase.split(letter).length - 1),
  };
}

/** Word play. Easy looks at a short word, medium works through a long one, and hard through several. */
export const CREATIVE: Tiers = {
  easy: {
    rhyme(random) {
      const [group = [], ...others] = random.sample(RHYMES, 4);
      const [word, answer = ""] = random.sample(group, 2);
      const choices = [answer, ...others.map((other) => random.pick(other))];
      return {
        question: `Which word rhymes with "${word}"?`,
        answer,
        choices,
        key: [word, answer].sort().join(" "),
      };
    },
    first_letter(random) {
      const word = random.pick([...SHORT_WORDS, ...LONG_WORDS]);
      return { question: `What is the first letter of "${word}"?`, answer: word.charAt(0) };
    },
    short_backwards: (random) => backwards(random.pick(SHORT_WORDS)),
    initials: (random) => lettersAt(random, SHORT_WORDS, 3, "first"),
    dictionary_order(random) {
      const words = random.sample(SHORT_WORDS, 3);
      return {
        question: `Which comes first in a dictionary: ${words.join(", ")}?`,
        answer: words.toSorted()[0] as string,
        key: words.toSorted().join(" "),
      };
    },
  },
  medium: {
    long_backwards: (random) => backwards(random.pick(LONG_WORDS)),
    last_letters: (random) => lettersAt(random, LONG_WORDS, 5, "last"),
    count_in_three: (random) => letterCount(random, 3),
    no_vowels(random) {
      const word = random.pick(LONG_WORDS);
      return { question: `Write "${word}" without a, e, i, o and u.`, answer: word.replace(/[aeiou]/g, "") };
    },
    anagram(random) {
      const [answer = "", ...others] = random.sample(LONG_WORDS, 60);
      const alike = others.filter((word) => word.length === answer.length).slice(0, 3);
      const question = `Which word has exactly the letters "${random.shuffle([...answer]).join("")}"?`;
      return { question, answer, choices: [answer, ...alike], key: answer };
    },
    near_shift(random) {
      const [answer, shift] = [random.pick(SHORT_WORDS), random.int(2, 4)];
      return {
        question: `Move each letter of "${shifted(answer, () => shift)}" back ${shift} places in the alphabet, wrapping from a to z.`,
        answer,
      };
    },
  },
  hard: {
    third_letters: (random) => lettersAt(random, LONG_WORDS, 9, "third"),
    count_in_ten: (random) => letterCount(random, 10),
    sorted_letters(random) {
      const words = random.sample(LONG_WORDS, 2);
      return {
        question: `Put all the letters of "${words.join(" ")}" in alphabetical order, keeping repeats.`,
        answer: [...words.join("")].sort().join(""),
      };
    },
    letter_values(random) {
      const words = random.sample(LONG_WORDS, 2);
      const value = sum([...words.join("")].map((letter) => ALPHABET.indexOf(letter) + 1));
      return {
        question: `If a is 1, b is 2 and so on, what do the letters of "${words.join(" ")}" add up to?`,
        answer: String(value),
      };
    },
    keyword_cipher(random) {
      const [word, key] = [random.pick(LONG_WORDS), random.pick(SHORT_WORDS)];
      return {
        question: `Encrypt "${word}" with the Vigenère cipher and the key "${key}", where a shifts by 0.`,
        answer: shifted(word, (place) => ALPHABET.indexOf(key.charAt(place % key.length))),
      };
    },
  },
};

import { best } from "../yardstick.ts";

/** A label's rate for a word is drawn toward the overall rate, as if by so many examples. */
const SHRINKAGE = 2;
const MAX_LABELS = 16;
const MAX_WORDS_FOR_PAIRS = 100;

interface Tally {
  examples: number;
  counts: Map<string, number>;
}

/** The distinct words of a text and, if it is as short as a line, its pairs of neighbouring words. */
export function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]+|[<>=+*/%!-]+/gu) ?? [];
  const pairs =
    words.length <= MAX_WORDS_FOR_PAIRS ? words.slice(1).map((word, index) => `${words[index]} ${word}`) : [];
  return [...new Set([...words, ...pairs])];
}

function count(tally: Tally, words: readonly string[]): Tally {
  tally.examples += 1;
  for (const word of words) tally.counts.set(word, (tally.counts.get(word) ?? 0) + 1);
  return tally;
}

/** A bag-of-words classifier. A word that every example has, as the instructions' do, weighs nothing. */
export class NaiveBayes {
  readonly #all: Tally = { examples: 0, counts: new Map() };
  readonly #byLabel = new Map<string, Tally>();

  learn(words: readonly string[], label: string): void {
    count(this.#all, words);
    this.#byLabel.set(label, count(this.#byLabel.get(label) ?? { examples: 0, counts: new Map() }, words));
  }

  /** The likeliest of the commonest labels. */
  predict(words: readonly string[]): string | undefined {
    const commonest = [...this.#byLabel].sort(([, a], [, b]) => b.examples - a.examples).slice(0, MAX_LABELS);
    const known = words.filter((word) => this.#all.counts.has(word));
    const logChance = ({ examples, counts }: Tally): number =>
      known.reduce((total, word) => {
        const overall = (this.#all.counts.get(word) ?? 0) / this.#all.examples;
        return total + Math.log(((counts.get(word) ?? 0) + SHRINKAGE * overall) / (examples + SHRINKAGE));
      }, Math.log(examples));
    return best(commonest, ([, tally]) => logChance(tally))?.[0];
  }
}

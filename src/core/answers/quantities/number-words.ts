const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS =
  "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(
    " ",
  );
const NUMBERS = new Map([
  ...SMALL.split(" ").map((word, value): [string, number] => [word, value]),
  ...TENS.split(" ").map((word, index): [string, number] => [word, 20 + 10 * index]),
]);
export const SCALES = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }),
);
const ORDINAL = new RegExp(
  String.raw`\b(?:(?:(twenty|thirty)[ -])?(${ORDINALS.join("|")})|(\d+)(?:st|nd|rd|th))\b`,
  "gi",
);

/** "Twenty-first" and "21st" become "21". */
export function ordinalsAsDigits(text: string): string {
  return text.replace(ORDINAL, (_, tens = "", word = "", digits?: string) => {
    return digits ?? `${(NUMBERS.get(tens.toLowerCase()) ?? 0) + ORDINALS.indexOf(word.toLowerCase())}`;
  });
}

/** The 3 of "thirds". "Second" names no fraction. */
function denominatorOf(word: string): number | undefined {
  if (/^(?:half|halves)$/.test(word)) return 2;
  const index = ORDINALS.indexOf(word.replace(/s$/, ""));
  return index > 2 ? index : undefined;
}

export function namesNumber(word: string): boolean {
  return NUMBERS.has(word) || SCALES.has(word.replace(/s$/, "")) || denominatorOf(word) !== undefined;
}

/** Writes a leading "two hundred and six" or "two thirds" in digits. It stops where a second number begins. */
export function leadingWordsAsDigits(text: string): string {
  const words = text.replace(/(hundred|thousand) and /gi, "$1 ").split(/[\s-]/);
  // `group` is the part since the last "thousand" or "million". A small number joins it only if it is below `room`:
  // "twenty" leaves room for "six", and "six" for nothing.
  let [total, group, room, taken] = [0, 0, 100, 0];
  for (const word of words.map((written) => written.toLowerCase())) {
    const [small, scale] = [NUMBERS.get(word), SCALES.get(word)];
    if (small !== undefined && small < room) [group, room] = [group + small, small >= 20 ? 10 : 0];
    else if (scale === undefined || group === 0 || group > 1e3) break;
    else if (scale <= 100) [group, room] = [group * scale, 100];
    else [total, group, room] = [total + group * scale, 0, 100];
    taken++;
  }
  if (taken === 0) return text;
  const next = words[taken]?.toLowerCase() ?? "";
  // Three quarters may be coins, and twenty-third is an ordinal.
  const isAlone = next.startsWith("quarter") && words.length === taken + 1;
  const denominator =
    total + group >= 20 ? undefined : isAlone && text.includes("-") ? 4 : denominatorOf(next);
  const digits = denominator ? `${total + group}/${denominator}` : `${total + group}`;
  return [digits, ...words.slice(denominator ? taken + 1 : taken)].join(" ");
}

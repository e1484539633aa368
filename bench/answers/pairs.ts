import { Random } from "../../src/core/random.ts";

export interface Pair {
  truth: string;
  reply: string;
  /** The edit that made the reply. */
  edit: string;
  isRight: boolean;
}

/** An edit that does not apply returns its input. None uses the matcher, so none can share its mistakes. */
type Edits = Record<string, (answer: string, random: Random) => string>;

const INTEGER = /^-?\d+$/;
const FRACTION = /\\d?frac(?:\{(\d+)\}|(\d))(?:\{(\d+)\}|(\d))/;
const TWO_TERMS = /^([^-+=(),&]+?) ?\+ ?([^-+=(),&]+)$/;

function onFraction(answer: string, write: (top: number, bottom: number) => string): string {
  // The fraction of a mixed number cannot be rewritten alone.
  if (/\d ?\\frac/.test(answer)) return answer;
  return answer.replace(FRACTION, (_, a, b, c, d) => write(Number(a ?? b), Number(c ?? d)));
}

function onInteger(answer: string, write: (value: number) => string): string {
  return INTEGER.test(answer) ? write(Number(answer)) : answer;
}

const RESPELLINGS: Edits = {
  "style command": (answer) => `\\displaystyle ${answer}`,
  "named value": (answer) => (/[=a-z,]/i.test(answer.replace(/\\\w+/g, "")) ? answer : `x = ${answer}`),
  "decimal zeros": (answer) => onInteger(answer, (value) => value.toFixed(2)),
  "integer as a fraction": (answer) => onInteger(answer, (value) => `\\frac{${value * 3}}{3}`),
  "integer as a root": (answer) =>
    onInteger(answer, (value) => (value > 0 ? `\\sqrt{${value ** 2}}` : answer)),
  "thousands marked": (answer) =>
    onInteger(answer, (value) => value.toLocaleString("en").replaceAll(",", "{,}")),
  "thousands unmarked": (answer) => answer.replaceAll(",\\!", ""),
  "fraction with a slash": (answer) => onFraction(answer, (top, bottom) => `${top}/${bottom}`),
  "fraction unreduced": (answer) => onFraction(answer, (top, bottom) => `\\tfrac{${2 * top}}{${2 * bottom}}`),
  "fraction as a decimal": (answer) =>
    onFraction(answer, (top, bottom) => (10_000 % bottom ? `\\dfrac{${top}}{${bottom}}` : `${top / bottom}`)),
  "factor under the root": (answer) =>
    answer.replace(/(\d+) ?\\sqrt\{(\d+)\}/, (_, factor, inner) => `\\sqrt{${factor ** 2 * inner}}`),
  "root as a power": (answer) => answer.replace(/(?<![\d ])\\sqrt\{(\d+)\}/, "$1^{1/2}"),
  Unicode: (answer) => answer.replaceAll("\\pi", "π").replaceAll("\\infty", "∞").replaceAll("^\\circ", "°"),
  "terms swapped": (answer) => answer.replace(/frac/.test(answer) ? /$^/ : TWO_TERMS, "$2 + $1"),
  "sides swapped": (answer) => answer.replace(/^(.+?) ?= ?(.+)$/, "$2 = $1"),
  "list reversed": (answer) =>
    /^[-\d, ]+$/.test(answer) ? answer.split(/, ?/).reverse().join(", ") : answer,
  "sized brackets": (answer) => answer.replace(/^\(([^()]+)\)$/, "\\left( $1 \\right)"),
  "other matrix brackets": (answer) => answer.replaceAll("pmatrix", "bmatrix"),
  "unit left out": (answer) => answer.replace(/\^\\circ$|^\\\$|\\text\{ degrees\}$/, ""),
  "spaces removed": (answer) => answer.replace(/(?<![a-z\d]) | (?![a-z\d\\])/g, ""),
};

const CORRUPTIONS: Edits = {
  "digit changed": (answer, random) => {
    const places = [...answer.matchAll(/\d/g)].map(({ index }) => index);
    if (places.length === 0) return answer;
    const index = random.pick(places);
    return (
      answer.slice(0, index) + ((Number(answer[index]) + random.int(1, 9)) % 10) + answer.slice(index + 1)
    );
  },
  "digit added": (answer, random) => answer.replace(/\d+/, (digits) => digits + random.int(1, 9)),
  "sign changed": (answer) =>
    answer.includes("-") ? answer.replace("-", "+") : answer.replace(/^(?=[1-9]|\\d?frac|\\sqrt)/, "-"),
  "plus to minus": (answer) => answer.replace("+", "-"),
  "nearly equal": (answer) => onInteger(answer, (value) => `${value}.001`),
  "made imaginary": (answer) => onInteger(answer, (value) => (value ? `${value}i` : answer)),
  "made a factorial": (answer) =>
    onInteger(answer, (value) => (value > 2 && value < 100 ? `${value}!` : answer)),
  "second candidate": (answer) => onInteger(answer, (value) => `${value} \\text{ or } ${value + 1}`),
  "fraction inverted": (answer) => onFraction(answer, (top, bottom) => `\\frac{${bottom}}{${top}}`),
  "root dropped": (answer) => answer.replace(/\\sqrt\{(\d+)\}/, "($1)"),
  "π dropped": (answer) => answer.replace(/(?<=\d) ?\\pi/, ""),
  "bracket changed": (answer) => answer.replace(/^\(([^,]+,[^,]+)\)$/, "[$1)"),
  "entries swapped": (answer) => answer.replace(/^\(([^,()]+), ?([^,()]+)/, "($2,$1"),
  "entry dropped": (answer) => (answer.includes("\\!") ? answer : answer.replace(/,[^,(){}]+(?=\)?$)/, "")),
  "± to plus": (answer) => answer.replace("\\pm", "+"),
};

function drawn(answers: readonly string[], edits: Edits, isRight: boolean, count: number): Pair[] {
  const random = new Random("answer pairs", `${isRight}`);
  const pairs = [...new Set(answers)].flatMap((truth) =>
    Object.entries(edits).flatMap(([edit, apply]) => {
      const replies = new Set([1, 2, 3].map(() => apply(truth, random)));
      return [...replies]
        .filter((reply) => reply !== truth)
        .map((reply) => ({ truth, reply, edit, isRight }));
    }),
  );
  return random.shuffle(pairs).slice(0, count);
}

/** Different pairs: up to half are respellings, and the rest corruptions. */
export function makePairs(answers: readonly string[], count: number): Pair[] {
  const respelled = drawn(answers, RESPELLINGS, true, count / 2);
  return [...respelled, ...drawn(answers, CORRUPTIONS, false, count - respelled.length)];
}

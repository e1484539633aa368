const LEAD_IN =
  /^(?:(?:so|thus|therefore|hence),? )?(?:(?:I think|I believe|that) )?(?:(?:(?:the|my) )?(?:(?:final|correct|right|best) )?(?:answer|result|output|option|choice)(?: is\b:?| ?[:=])|it is\b|it['’]s\b) ?/i;
const WRAPPED = [
  /^```(?:[a-z]*\n)?(.+)```$/s,
  /^`([^`]+)`$/,
  /^\$\$?([^$]+)\$\$?$/,
  /^\\[([](.+)\\[)\]]$/s,
  /^([^*]+)\*\*$/,
  /^\*\*([^*]+)$/,
  /^\*([^*]+)\*$/,
  /^__?([^_]+)__?$/,
];
const SUPERSCRIPTS = /[⁰¹²³⁴-⁹⁻]+/g;
/** Signs, decimal points and operators carry meaning: −1 is not 1, nor C++ C. Other punctuation does not. */
const TOKEN = /(?:(?<![\p{L}\d])-)?\d+(?:\.\d+)?|[\p{L}\p{M}]+|[+#^*=<>%]|(?<=\d ?)[/-](?= ?\d)/gu;
const CODE_TOKEN = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|[\w.]+|\S/gs;

function withoutLatex(text: string): string {
  if (!/[\\{]/.test(text)) return text;
  return text
    .replace(/\\(?:text|textbf|mathrm|mathbf) ?\{([^{}]*)\}/g, "$1")
    .replace(/(\d?) ?\\[dt]?frac ?\{([^{}]*)\} ?\{([^{}]*)\}/g, (_, whole, top, bottom) =>
      whole ? `${whole} ${top}/${bottom}` : `${top}/${bottom}`,
    )
    .replace(/\^\{?\\circ\}?/g, "°")
    .replace(/\^\{([^{}]*)\}/g, "^$1")
    .replaceAll("{,}", ",")
    .replace(/\\boxed ?\{((?:[^{}]|\{[^{}]*\})*)\}/g, "$1")
    .replace(/\\(?:times|cdot)\b/g, "×")
    .replace(/\\[,;! ]/g, " ")
    .replace(/\\([$%])/g, "$1");
}

function unwrapped(text: string): string {
  return WRAPPED.reduce((inner, wrapper) => wrapper.exec(inner)?.[1]?.trim() ?? inner, text.trim());
}

/** An answer without its dress: Markdown, LaTeX, "The answer is" and a closing full stop. */
export function bare(answer: string): string {
  const plain = withoutLatex(answer).replace(/(?<!\w)\*\*([^*]+)\*\*/g, "$1");
  const stated = unwrapped(plain).replace(LEAD_IN, "");
  return unwrapped(stated.replace(/(?<=[^.])[.!]$/, ""));
}

/** Lower case, with no accents, and one spelling of each digit, minus and power. */
export function folded(text: string): string {
  return text
    .replace(SUPERSCRIPTS, "^$&")
    .replace(/(?<=\d)[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[−–]/g, "-")
    .replaceAll("⁄", "/")
    .replace(/\s+/g, " ")
    .toLowerCase();
}

/** One form for "The Côte d'Ivoire" and "cote divoire". */
export function wordsKey(text: string): string {
  const plain = folded(text).replaceAll("&", " and ");
  const tokens = plain.replace(/^["'“‘(]?(?:the|an?) (?=[\p{L}\d]{2})/u, "").match(TOKEN);
  // Words run together, so that "x-ray" is "xray"; numbers stay apart, so that "1, 23" is not "12, 3".
  return tokens?.map((token) => (/\d/.test(token) ? ` ${token} ` : token)).join("") ?? plain;
}

/** One form for a program's value: brackets and the inside of strings count; spacing and kind of quote do not. */
export function codeKey(text: string): string {
  const tokens = [...text.matchAll(CODE_TOKEN)].map(([token, single, double]) => {
    const quoted = single ?? double;
    return quoted === undefined ? folded(token) : `'${quoted.replace(/\\(["'])/g, "$1")}'`;
  });
  return tokens.join(" ");
}

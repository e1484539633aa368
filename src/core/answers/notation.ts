/** Stands where `\text{` stood, so that the m of `5\text{m}` is known to be no variable. It matches `\s`. */
export const TEXT_MARK = "\u00a0";

const GREEK =
  "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ vartheta θ kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Sigma Σ Phi Φ Psi Ψ Omega Ω";
const SIGNS =
  "cdot * times * ast * div / pm ± mp ∓ le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > ne ≠ neq ≠ approx ≈ simeq ≈ infty ∞ in ∈ cup ∪ setminus ∖ backslash ∖ emptyset ∅ varnothing ∅ sqrt √ degree ° textdegree ° langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ lvert | rvert | vert | mid | lbrace { rbrace } lbrack [ rbrack ] colon : angle ∠ AA Å euro € pounds £ { { } } % % $ $ # # _ _ dfrac \\frac tfrac \\frac cfrac \\frac dbinom \\binom tbinom \\binom";
const IGNORED = /^(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle|rm|bf|it|!)$/;
const SPACE = /^(?:[,;:> ]|q?quad|enspace|thinspace)$/;
const SPELLED = /^(?:(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|ln|lg|log|exp)$/;
const COMMANDS = new Map(
  [...`${GREEK} ${SIGNS}`.matchAll(/(\S+) (\S+)/g)].map(([, name = "", sign = ""]) => [name, sign]),
);

const GROUP = String.raw`\s?\{((?:[^{}]|\{[^{}]*\})*)\}`;
const TEXT = new RegExp(
  String.raw`\\(?:text(?:rm|normal|it|sf|tt|up)?|mbox|mathrm|operatorname)${GROUP}`,
  "g",
);
const STYLE = new RegExp(String.raw`\\(?:textbf|math(?:bf|it|sf)|boldsymbol|bm|ce)${GROUP}`, "g");

function command(written: string, name: string): string {
  if (IGNORED.test(name)) return "";
  if (SPACE.test(name)) return " ";
  return SPELLED.test(name) ? ` ${name} ` : (COMMANDS.get(name) ?? written);
}

function withoutLatex(text: string): string {
  // Outside a matrix, two backslashes are one that was escaped twice.
  return (text.includes("\\begin") ? text : text.replaceAll("\\\\", "\\"))
    .replace(/(?<=\d)(?:,\\! ?| ?\{, ?\}|\\,)(?=\d{3}(?!\d))/g, "")
    .replace(/\\(?:left|right)\./g, "")
    .replace(/\\quad(?=[a-z])/g, " ")
    .replace(/\\mathbb ?\{?R\}?/g, "ℝ")
    .replace(/(?:\{ ?\})?\^ ?(?:\{ ?\\circ ?\}|\\circ)/g, "°")
    .replace(/(?<=\S)~/g, " ")
    .replace(STYLE, "$1")
    .replace(TEXT, `${TEXT_MARK}$1`)
    .replace(TEXT, `${TEXT_MARK}$1`) // Again, for one within another.
    .replace(/\\([a-zA-Z]+|.)/g, command);
}

function withoutUnicodeForms(text: string): string {
  return text
    .replace(/[⁰¹²³⁴-⁹⁺⁻ⁿ]+/g, "^{$&}")
    .replace(/[₀-₉]+/g, "_{$&}")
    .replace(/[¼-¾⅐-⅞]/g, (glyph) => `\\frac{${glyph.normalize("NFKC").replace("⁄", "}{")}}`)
    .replace(/[º˚]/g, "°")
    .replace(/[^ℝ]+/g, (run) => run.normalize("NFKC"))
    .replace(/[−–—‐]/g, "-")
    .replace(/[×·⋅∙•∗]/g, "*")
    .replace(/[÷⁄∕]/g, "/")
    .replace(/⩽/g, "≤")
    .replace(/⩾/g, "≥")
    .replace(/∛/g, "√[3]")
    .replace(/∜/g, "√[4]")
    .replace(/[\u200b-\u200d\ufeff]/g, "");
}

/** One notation for LaTeX, Unicode and plain text: a sign for each command that has one, and `\frac` as it is. */
export function plainNotation(text: string): string {
  const spaced = text.replace(/\s+/g, " ");
  const ascii = /[^ -~]/.test(spaced) ? withoutUnicodeForms(spaced) : spaced;
  return (/[\\{]/.test(ascii) ? withoutLatex(ascii) : ascii)
    .replace(/(?<=\d)\^\{?\s?(st|nd|rd|th)\b\}?/g, "$1")
    .replaceAll("**", "^")
    .replaceAll("<=", "≤")
    .replaceAll(">=", "≥")
    .replace(/(?<!\d)!=/g, "≠")
    .replace(/\+\/-/g, "±")
    .replace(/\s{2,}/g, (spaces) => (spaces.includes(TEXT_MARK) ? TEXT_MARK : " "))
    .trim();
}

/** Without the spaces and braces that change nothing. "1 1/2" is not "11/2", nor "m s" "ms". */
export function squeezed(notation: string): string {
  return notation
    .replace(/([_^])\{(\w)\}(?!\d)/g, "$1$2")
    .replace(/\s/g, " ")
    .replace(/(?<![\p{L}\d.,]) | (?![\p{L}\d.])|(?<=\d) (?=\p{L})|(?<=,) (?!\d{3})/gu, "");
}

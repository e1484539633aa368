import { attempt, Unsettled } from "../verdict.ts";
import { FUNCTIONS, type FunctionName } from "./functions.ts";

export type Operator = "+" | "*" | "/" | "^" | "choose";

export type Expression =
  | { type: "number"; digits: string }
  | { type: "symbol"; name: string }
  | { type: "unary"; name: FunctionName | "-" | "!"; of: Expression }
  | { type: "binary"; operator: Operator; left: Expression; right: Expression };

const MAX_DEPTH = 40;
const NAMES = [...Object.keys(FUNCTIONS), "sqrt", "cbrt"].join("|");
const FUNCTION = new RegExp(NAMES, "y");
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+(?![\d.^]))?/y;
const REPEATING = /(\d*)\.(\d*)\\(?:overline|bar) ?(?:\{(\d+)\}|(\d))/y;
const MIXED = /(\d+)(?:\s?\\frac ?(?:\{ ?(\d+) ?\}|(\d)) ?(?:\{ ?(\d+) ?\}|(\d))|\s(\d+)\/(\d+)(?![\d.^]))/y;
/** "AB" is one length and "B12" one name, but "xy" is a product. */
const SYMBOL = /pi|theta|alpha|beta|∠\s?[A-Z]+|[A-Z]{2,}\d*|[a-zA-Z]\d*|[α-ωΑ-Ω]/y;
const SUBSCRIPT = /_\s?(?:\{([^{}]*)\}|(\d+|\p{L}))/uy;
/** With so simple an argument, f(x) is a function's value and no product. */
const ARGUMENTS = /'*\((?:-?\d+|\p{L})(?:, ?(?:-?\d+|\p{L}))*\)|'+/uy;
const ANY_ARGUMENTS = /'*\([^()]*\)|'+/y;
const FACTOR_START = /[\p{L}∠({[⌊⌈√]|\\(?:frac|binom)/uy;
const KNOWN_WORDS = new RegExp(String.raw`\\[a-z]+|_\s?\{[^{}]*\}|${NAMES}|pi|theta|alpha|beta`, "g");
const WORD = /[a-z]{4}|[A-Z][a-z]{2}|\b(?:or|is|of|to|in|if|no|not|and|the|but|for|per|mod|mol)\b/;
const SPELLED_GREEK: Record<string, string> = { pi: "π", theta: "θ", alpha: "α", beta: "β" };
const CLOSERS: Record<string, string> = { "(": ")", "{": "}", "[": "]", "|": "|", "⌊": "⌋", "⌈": "⌉" };
const ENCLOSING: Record<string, FunctionName> = { "|": "abs", "⌊": "floor", "⌈": "ceil" };

export function number(digits: string | number): Expression {
  return { type: "number", digits: `${digits}` };
}

export function binary(left: Expression, operator: Operator, right: Expression): Expression {
  return { type: "binary", operator, left, right };
}

export function unary(name: FunctionName | "-" | "!", of: Expression): Expression {
  return { type: "unary", name, of };
}

function root(of: Expression, degree: Expression): Expression {
  return binary(of, "^", binary(number(1), "/", degree));
}

/** Recursive descent over the notation of `plainNotation`. */
class Parser {
  readonly #text: string;
  #index = 0;
  #depth = 0;
  #isInsideBars = false;

  constructor(text: string) {
    this.#text = text;
  }

  whole(): Expression {
    const sum = this.#sum();
    if (this.#next() !== "") throw new Unsettled();
    return sum;
  }

  #next(): string {
    while (/\s/.test(this.#text.charAt(this.#index))) this.#index++;
    return this.#text.charAt(this.#index);
  }

  #peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#index;
    return pattern.exec(this.#text);
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    const found = this.#peek(pattern);
    this.#index += found?.[0].length ?? 0;
    return found;
  }

  #take(token: string): boolean {
    const start = this.#index;
    this.#next();
    const isNext = this.#text.startsWith(token, this.#index);
    this.#index = isNext ? this.#index + token.length : start;
    return isNext;
  }

  #sum(): Expression {
    let sum = this.#product();
    while (this.#next() === "+" || this.#next() === "-") sum = binary(sum, "+", this.#product());
    return sum;
  }

  #startsFactor(): boolean {
    return (this.#next() === "|" && !this.#isInsideBars) || this.#peek(FACTOR_START) !== null;
  }

  #product(): Expression {
    let product = this.#signed();
    for (;;) {
      if (this.#take("*")) product = binary(product, "*", this.#signed());
      else if (this.#take("/")) {
        product = binary(product, "/", this.#signed());
        // 1/2x may be x/2 or 1/(2x).
        if (this.#peek(FACTOR_START) && !/\s/.test(this.#text.charAt(this.#index - 1))) throw new Unsettled();
      } else if (this.#startsFactor()) product = binary(product, "*", this.#power());
      else return product;
    }
  }

  #signed(): Expression {
    if (this.#take("-")) return unary("-", this.#take("-") ? unary("-", this.#power()) : this.#power());
    return this.#take("+") && this.#take("-") ? unary("-", this.#power()) : this.#power();
  }

  #power(isExponent = false): Expression {
    if (++this.#depth > MAX_DEPTH) throw new Unsettled();
    let base = (isExponent ? undefined : this.#mixedNumber()) ?? this.#atom();
    if (this.#take("!")) base = unary("!", base);
    if (this.#take("°")) base = binary(binary(base, "*", { type: "symbol", name: "π" }), "/", number(180));
    if (this.#take("^")) base = binary(base, "^", this.#exponent());
    this.#depth--;
    return base;
  }

  #exponent(): Expression {
    return this.#take("-") ? unary("-", this.#power(true)) : this.#power(true);
  }

  #mixedNumber(): Expression | undefined {
    this.#next();
    const [whole, numerator, denominator] = this.#match(MIXED)?.slice(1).filter(Boolean) ?? [];
    if (!whole || !numerator || !denominator) return undefined;
    // 2\frac{3}{2} may be a product.
    if (Number(numerator) >= Number(denominator)) throw new Unsettled();
    return binary(number(whole), "+", binary(number(numerator), "/", number(denominator)));
  }

  #atom(): Expression {
    const next = this.#next();
    if (next in CLOSERS) return this.#group(next);
    const repeating = this.#match(REPEATING);
    if (repeating) {
      const [, whole, fixed = "", braced, cycle = braced ?? ""] = repeating;
      const nines = "9".repeat(cycle.length) + "0".repeat(fixed.length);
      return binary(number(`0${whole}.${fixed}`), "+", binary(number(cycle), "/", number(nines)));
    }
    const digits = this.#match(NUMBER)?.[0];
    if (digits) return number(digits);
    if (this.#take("\\frac")) return binary(this.#argument(), "/", this.#argument());
    if (this.#take("\\binom")) return binary(this.#argument(), "choose", this.#argument());
    if (this.#take("√") || this.#take("sqrt")) {
      const degree = this.#next() === "[" ? this.#group("[") : number(2);
      return root(this.#nestedAtom(), degree);
    }
    if (this.#take("cbrt")) return root(this.#nestedAtom(), number(3));
    const name = this.#match(FUNCTION)?.[0];
    return name ? this.#call(name as FunctionName) : this.#symbol();
  }

  #nestedAtom(): Expression {
    if (++this.#depth > MAX_DEPTH) throw new Unsettled();
    const inner = this.#atom();
    this.#depth--;
    return inner;
  }

  /** A command's argument: a group or one character, as in `\frac43`. */
  #argument(): Expression {
    return /\d/.test(this.#next()) ? number(this.#text.charAt(this.#index++)) : this.#nestedAtom();
  }

  #group(opener: string): Expression {
    const wasInsideBars = this.#isInsideBars;
    this.#index++;
    this.#isInsideBars = opener === "|";
    const inner = this.#sum();
    this.#isInsideBars = wasInsideBars;
    if (!this.#take(CLOSERS[opener] as string)) throw new Unsettled();
    const enclosing = ENCLOSING[opener];
    return enclosing ? unary(enclosing, inner) : inner;
  }

  #symbol(): Expression {
    const letters = this.#match(SYMBOL)?.[0];
    if (!letters) throw new Unsettled();
    const subscript = this.#match(SUBSCRIPT)?.slice(1).join("") ?? "";
    const name = (SPELLED_GREEK[letters] ?? letters) + subscript;
    const applied = /^[πei]$/.test(name)
      ? ""
      : (this.#match(name === "f" ? ANY_ARGUMENTS : ARGUMENTS)?.[0] ?? "");
    return { type: "symbol", name: (name + applied).replace(/\s/g, "") };
  }

  #call(name: FunctionName): Expression {
    const base = name === "log" && this.#take("_") ? this.#nestedAtom() : undefined;
    const isInverse = `arc${name}` in FUNCTIONS && (this.#take("^{-1}") || this.#take("^-1"));
    const exponent = this.#take("^") ? this.#argument() : undefined;
    // Without brackets, sin 2x takes the factors up to the next function.
    const isBracketed = this.#next() === "(";
    let argument = isBracketed ? this.#group("(") : this.#signed();
    while (!isBracketed && this.#startsFactor() && !this.#peek(FUNCTION) && this.#next() !== "(") {
      argument = binary(argument, "*", this.#power());
    }
    const value = base
      ? binary(unary("ln", argument), "/", unary("ln", base))
      : unary(isInverse ? (`arc${name}` as FunctionName) : name, argument);
    return exponent ? binary(value, "^", exponent) : value;
  }
}

/** Undefined for words, and for notation that is unknown or has two readings. */
export function parseExpression(notation: string): Expression | undefined {
  if (/^\d+$/.test(notation)) return number(notation);
  if (WORD.test(notation.replace(KNOWN_WORDS, " "))) return undefined;
  return attempt(() => new Parser(notation).whole());
}

export function nodesOf(expression: Expression, nodes: Expression[] = []): Expression[] {
  nodes.push(expression);
  if (expression.type === "unary") nodesOf(expression.of, nodes);
  if (expression.type === "binary") nodesOf(expression.right, nodesOf(expression.left, nodes));
  return nodes;
}

/** All symbols but the constants π, e and i. */
export function variablesOf(...expressions: Expression[]): string[] {
  const names = new Set<string>();
  for (const expression of expressions) {
    for (const node of nodesOf(expression))
      if (node.type === "symbol" && !/^[πei]$/.test(node.name)) names.add(node.name);
  }
  return [...names].sort();
}

const TOKEN =
  /\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|dtype=(?:'[^']*'|\w+)|(?:np\.\w+|array)\(|[\w.+-]+|\S)/gsy;
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|[ntr\\'"])/g;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const CLOSERS = new Map([
  ["[", "]"],
  ["(", ")"],
  ["{", "}"],
]);
const CONSTANTS = new Map<string, unknown>([
  ["None", null],
  ["nan", null],
  ["True", true],
  ["False", false],
]);
const MAX_DEPTH = 16;

function stringOf(token: string): string {
  return token
    .slice(1, -1)
    .replace(ESCAPE, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    );
}

/** Takes one value off `tokens`, which are in reverse order. NumPy prints its members without commas. */
function takeValue(tokens: string[], depth: number): unknown {
  const token = tokens.pop() ?? "";
  if (/^['"]./s.test(token)) return stringOf(token);
  if (CONSTANTS.has(token)) return CONSTANTS.get(token);
  if (NUMBER.test(token)) return Number(token);
  const closer = CLOSERS.get(token.slice(-1));
  if (!closer || depth > MAX_DEPTH) throw new SyntaxError(token);
  const members: unknown[] = [];
  while (tokens.at(-1) !== closer) {
    const followsKey = token === "{" && members.length % 2 === 1;
    if (followsKey && tokens.pop() !== ":") throw new SyntaxError("A set has no order");
    if (/^(,$|dtype=)/.test(tokens.at(-1) ?? "")) tokens.pop();
    else members.push(takeValue(tokens, depth + 1));
  }
  tokens.pop();
  if (token === "{" && members.length % 2 === 1) throw new SyntaxError("A key has no value");
  const isCall = token.length > 1;
  if (token !== "{") return isCall ? members[0] : members;
  return Object.fromEntries(members.flatMap((key, index) => (index % 2 ? [] : [[key, members[index + 1]]])));
}

/** The value that Python or NumPy printed as this text, as pandas does when it saves a nested column as CSV. */
export function pythonLiteral(text: string): unknown {
  const tokens = [...text.matchAll(TOKEN)].map(([, token = ""]) => token).reverse();
  try {
    const value = takeValue(tokens, 0);
    return tokens.length === 0 ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

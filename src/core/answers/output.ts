import { layersOf } from "./wrapping.ts";

const TOKEN = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|[\w.+-]+|\S/gs;
const COLLECTION = /^[[({].*[\])}]$/s;
const STRING = /^(["'])((?:(?!\1).)*)\1$/s;
/** In quotes, these would be values of another type. */
const NO_STRING = /^(?:[-+.\d[({"']|(?:true|false|none|null|nil|undefined|nan)$|$)/i;

function linesOf(output: string): string {
  return output
    .trim()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

/** One form for a literal: brackets, case and the inside of strings count; spacing and kind of quote do not. */
function literalKey(literal: string): string {
  const tokens = [...literal.matchAll(TOKEN)].map(([token, single, double]) => {
    const quoted = single ?? double;
    return quoted === undefined ? token : `'${quoted.replace(/\\(["'])/g, "$1")}'`;
  });
  return tokens.join(" ");
}

export function outputKey(output: string): string {
  const text = linesOf(output);
  const quoted = STRING.exec(text)?.[2];
  if (quoted !== undefined && !NO_STRING.test(quoted)) return quoted.replace(/\\(["'])/g, "$1");
  const isLiteral = quoted !== undefined || (COLLECTION.test(text) && !text.includes("\n"));
  return isLiteral ? literalKey(text) : text;
}

export function isSameOutput(reply: string, truth: string): boolean {
  const key = outputKey(truth);
  return layersOf(reply).some((layer) => outputKey(layer) === key);
}

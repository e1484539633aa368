export type Language = "python" | "javascript";

const EXTENSIONS: ReadonlyMap<string, Language> = new Map([
  ["py", "python"],
  ["pyi", "python"],
  ["js", "javascript"],
  ["cjs", "javascript"],
  ["mjs", "javascript"],
  ["jsx", "javascript"],
]);

export function languageOf(filename: string): Language | undefined {
  return EXTENSIONS.get(filename.slice(filename.lastIndexOf(".") + 1).toLowerCase());
}

/** A final line break ends the last line and starts no new one. */
export function linesOf(source: string): string[] {
  const lines = source.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function countLines(source: string): number {
  return linesOf(source).length;
}

/** Saves the values as a JSON Lines file, and only if all of them arrive. */
export async function downloadLines(name: string, values: AsyncIterable<unknown>): Promise<void> {
  const lines: string[] = [];
  for await (const value of values) lines.push(`${JSON.stringify(value)}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.jsonl` }).click();
  URL.revokeObjectURL(href);
}

/** Control characters, apart from tab and line feed: with them, an item's text could drive the terminal. */
const CONTROLS = /[^\P{Cc}\t\n]/gu;

export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS, "\uFFFD");
}

/** Results go to standard output, and all else to standard error, so that a pipe gets only results. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function decimal(value: number | null | undefined): string {
  return value == null ? "-" : value.toFixed(3);
}

export function interval(ends: [number, number] | null): string {
  return ends ? `[${decimal(ends[0])}, ${decimal(ends[1])}]` : "-";
}

/** Columns of numbers are aligned on the right. */
export function table(header: string[], rows: (string | number)[][]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => String(cell).replace(/\s+/g, " ")));
  const columns = header.map((_, column) => {
    const texts = cells.map((row) => row[column] ?? "");
    const width = texts.reduce((widest, { length }) => Math.max(widest, length), 0);
    const isNumeric = texts.slice(1).every((text) => /^[-+\d.,%$]*$|^[\d.]+e-\d+$/.test(text));
    return texts.map((text) => (isNumeric ? text.padStart(width) : text.padEnd(width)));
  });
  return cells
    .map((_, row) =>
      columns
        .map((column) => column[row])
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** Waits until a pipe has taken all that was written, which `process.exit` would cut off. */
export async function drained(stream: NodeJS.WriteStream): Promise<void> {
  await new Promise((resolve) => stream.write("", resolve));
}

/** A fractional count is rounded down. */
export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

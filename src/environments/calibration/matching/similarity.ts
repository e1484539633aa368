const POPULAR_FROM_LENGTH = 200;

/** Half-open ranges of the answer and the candidate, and the longest run that they can still share. */
type Window = [aStart: number, aEnd: number, bStart: number, bEnd: number, limit: number];

/** Where each character stands. In a long text the commonest ones are left out: they only extend blocks. */
function placesOf(text: readonly string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  text.forEach((char, place) => {
    if (!places.get(char)?.push(place)) places.set(char, [place]);
  });
  if (text.length < POPULAR_FROM_LENGTH) return places;
  return new Map([...places].filter(([, found]) => found.length <= Math.floor(text.length / 100) + 1));
}

function longestRun(
  a: readonly string[],
  places: Map<string, number[]>,
  [aStart, aEnd, bStart, bEnd, limit]: Window,
): [i: number, j: number, size: number] {
  let best: [number, number, number] = [aStart, bStart, 0];
  // For each diagonal i − j: the length of its latest run, and the i after that run's end.
  const lengths = new Int32Array(aEnd - aStart + bEnd - bStart);
  const ends = new Int32Array(lengths.length);
  for (let i = aStart; i < aEnd && best[2] < limit; i++) {
    for (const j of places.get(a[i] as string) ?? []) {
      if (j < bStart || j >= bEnd) continue;
      const diagonal = i - aStart + bEnd - 1 - j;
      const size = ends[diagonal] === i ? (lengths[diagonal] as number) + 1 : 1;
      lengths[diagonal] = size;
      ends[diagonal] = i + 1;
      if (size > best[2]) best = [i - size + 1, j - size + 1, size];
    }
  }
  return best;
}

/** Ratcliff–Obershelp similarity, from 0 to 1, with the results of Python's `difflib`. */
export function similarity(answer: string, candidate: string): number {
  const [a, b] = [[...answer], [...candidate]];
  const places = placesOf(b);
  const windows: Window[] = [[0, a.length, 0, b.length, b.length]];
  let matched = 0;
  for (const window of windows) {
    const [aStart, aEnd, bStart, bEnd] = window;
    const [i, j, run] = longestRun(a, places, window);
    let [before, size] = [0, run];
    while (i - before > aStart && j - before > bStart && a[i - before - 1] === b[j - before - 1]) before++;
    while (i + size < aEnd && j + size < bEnd && a[i + size] === b[j + size]) size++;
    if (before + size === 0) continue;
    matched += before + size;
    windows.push([aStart, i - before, bStart, j - before, run], [i + size, aEnd, j + size, bEnd, run]);
  }
  return (2 * matched) / (a.length + b.length || 1);
}

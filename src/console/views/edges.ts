import type { Mark } from "./view.ts";

export interface Edge {
  src: string;
  rel: string;
  dst: string;
}

/** What each way of drawing an edge means. */
export const LOOKS = {
  known: "in the graph",
  chosen: "given as evidence",
  claimed: "given as evidence, but never shown",
  right: "right evidence",
  wrong: "wrong evidence",
  missed: "evidence that was left out",
};

export type DrawnEdge = Edge & { look: keyof typeof LOOKS };

export function keyOf({ src, rel, dst }: Edge): string {
  return JSON.stringify([src, rel, dst]);
}

export function spelled({ src, rel, dst }: Edge): string {
  return `${src} ${rel} ${dst}`;
}

export function distinct(edges: readonly Edge[]): Edge[] {
  return [
    ...new Map(edges.map(({ src, rel, dst }) => [keyOf({ src, rel, dst }), { src, rel, dst }])).values(),
  ];
}

export function isAmong(edges: readonly Edge[]): (edge: Edge) => boolean {
  const keys = new Set(edges.map(keyOf));
  return (edge) => keys.has(keyOf(edge));
}

export function startOf(question: string): string[] {
  return /^Begin at (\S+) /.exec(question)?.slice(1) ?? [];
}

/** How to draw the edges while the solution is still hidden. */
export function looksOf(shown: Edge[], given: Edge[]): DrawnEdge[] {
  const [isShown, isGiven] = [isAmong(shown), isAmong(given)];
  return distinct([...shown, ...given]).map((edge) => {
    if (!isGiven(edge)) return { ...edge, look: "known" };
    return { ...edge, look: isShown(edge) ? "chosen" : "claimed" };
  });
}

export function judgedLooks(shown: Edge[], given: Edge[], support: Edge[]): DrawnEdge[] {
  const [isGiven, isSupport] = [isAmong(given), isAmong(support)];
  return distinct([...shown, ...given, ...support]).map((edge) => {
    if (isGiven(edge)) return { ...edge, look: isSupport(edge) ? "right" : "wrong" };
    return { ...edge, look: isSupport(edge) ? "missed" : "known" };
  });
}

export function evidenceMarks(given: Edge[], support: Edge[]): Mark[] {
  return judgedLooks([], given, support).map((edge) => {
    const subject = spelled(edge);
    if (edge.look === "right") return { tone: "good", verdict: "Right link", subject };
    if (edge.look === "missed") return { tone: "warn", verdict: "Missed link", subject };
    return { tone: "bad", verdict: "Wrong link", subject, detail: "It is not on the path to the answer." };
  });
}

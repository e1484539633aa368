import type { Tree } from "@lezer/common" with { "resolution-mode": "import" };

export function parsePython(source: string): Tree;
export function parseJavaScript(source: string): Tree;

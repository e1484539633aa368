import type { SyntaxNode, Tree } from "@lezer/common";
import { parser as javascriptParser } from "@lezer/javascript";
import { parser as pythonParser } from "@lezer/python";
import type { Language } from "./source.ts";

export interface Mark {
  kind: "function" | "class" | "import";
  name: string;
  /** How many statements enclose it. */
  depth: number;
  start: number;
  end: number;
}

/** What one file defines and imports, and how many of its statements branch. */
export interface Outline {
  marks: Mark[];
  branches: number;
}

/** What a syntax node adds to an outline. */
interface Finding {
  kind?: Mark["kind"];
  names?: string[];
  branches?: number;
}

interface Grammar {
  parse(source: string): Tree;
  /** The node that holds a nested list of statements. */
  body: string;
  read(node: SyntaxNode, textOf: (node: SyntaxNode) => string): Finding | undefined;
  /** The nodes that `read` knows. */
  nodes: ReadonlySet<string>;
}

/** `import a.b as c, d` gives a and d; `from a.b import c` gives a. */
function pythonImports(statement: SyntaxNode): SyntaxNode[] {
  const names = statement.getChildren("VariableName");
  const keyword = statement.getChild("import");
  if (statement.firstChild?.name === "from")
    return names.slice(0, 1).filter(({ to }) => to <= (keyword?.from ?? 0));
  const modules: SyntaxNode[] = [];
  let previous = "";
  for (let child = statement.firstChild; child; child = child.nextSibling) {
    if (child.name === "VariableName" && (previous === "import" || previous === ",")) modules.push(child);
    previous = child.name;
  }
  return modules;
}

const PYTHON: Grammar = {
  parse: (source) => pythonParser.parse(source),
  body: "Body",
  nodes: new Set([
    "FunctionDefinition",
    "ClassDefinition",
    "ImportStatement",
    "IfStatement",
    "TryStatement",
    "ForStatement",
    "WhileStatement",
    "WithStatement",
  ]),
  read(node, textOf) {
    switch (node.name) {
      case "FunctionDefinition":
        return { kind: "function", names: node.getChildren("VariableName").slice(0, 1).map(textOf) };
      case "ClassDefinition":
        return { kind: "class", names: node.getChildren("VariableName").slice(0, 1).map(textOf) };
      case "ImportStatement":
        return { kind: "import", names: pythonImports(node).map(textOf) };
      case "IfStatement":
        return { branches: 1 + node.getChildren("elif").length };
      case "TryStatement":
        return { branches: 1 + node.getChildren("except").length };
      default:
        return node.firstChild?.name === "async" ? undefined : { branches: 1 };
    }
  },
};

const BINDINGS = new Set([
  "VariableDefinition",
  "PropertyDefinition",
  "PrivatePropertyDefinition",
  "PropertyName",
]);

/** A function or class is named by itself, or by what it is assigned to. Callbacks have no name. */
function javascriptName(node: SyntaxNode): SyntaxNode | undefined {
  const own = [...BINDINGS].map((binding) => node.getChild(binding)).find(Boolean);
  if (own) return own;
  if (!["Equals", ":"].includes(node.prevSibling?.name ?? "")) return undefined;
  const target = node.prevSibling?.prevSibling;
  const name = target?.name === "MemberExpression" ? target.lastChild : target;
  return name && BINDINGS.has(name.name) ? name : undefined;
}

/** `"@scope/name/part"` gives @scope/name and `"node:fs/promises"` gives fs; a relative path stays whole. */
function packageOf(literal: string): string {
  const specifier = literal.slice(1, -1).replace(/^node:/, "");
  if (/^[./]/.test(specifier)) return specifier;
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

const JAVASCRIPT_FUNCTIONS = [
  "FunctionDeclaration",
  "FunctionExpression",
  "ArrowFunction",
  "MethodDeclaration",
  "Property",
];
const JAVASCRIPT_CLASSES = ["ClassDeclaration", "ClassExpression"];
const JAVASCRIPT_IMPORTS = ["ImportDeclaration", "ExportDeclaration", "CallExpression"];
const JAVASCRIPT_BRANCHES = [
  "IfStatement",
  "ForStatement",
  "WhileStatement",
  "DoStatement",
  "TryStatement",
  "CatchClause",
  "CaseLabel",
];

function javascriptImport(
  node: SyntaxNode,
  textOf: (node: SyntaxNode) => string,
): SyntaxNode | null | undefined {
  if (node.name === "ImportDeclaration") return node.getChild("String");
  if (node.name === "ExportDeclaration") return node.getChild("String", "from");
  const callee = node.firstChild;
  const isRequire = callee?.name === "VariableName" && textOf(callee) === "require";
  return isRequire ? node.getChild("ArgList")?.getChild("String") : undefined;
}

const jsxParser = javascriptParser.configure({ dialect: "jsx" });

const JAVASCRIPT: Grammar = {
  parse: (source) => jsxParser.parse(source),
  body: "Block",
  nodes: new Set([
    ...JAVASCRIPT_FUNCTIONS,
    ...JAVASCRIPT_CLASSES,
    ...JAVASCRIPT_IMPORTS,
    ...JAVASCRIPT_BRANCHES,
  ]),
  read(node, textOf) {
    if (JAVASCRIPT_BRANCHES.includes(node.name)) return { branches: 1 };
    if (JAVASCRIPT_IMPORTS.includes(node.name)) {
      const literal = javascriptImport(node, textOf);
      return literal ? { kind: "import", names: [packageOf(textOf(literal))] } : undefined;
    }
    if (node.name === "Property" && !node.getChild("ParamList")) return undefined;
    const name = javascriptName(node);
    return (
      name && { kind: JAVASCRIPT_CLASSES.includes(node.name) ? "class" : "function", names: [textOf(name)] }
    );
  },
};

const GRAMMARS: Record<Language, Grammar> = { python: PYTHON, javascript: JAVASCRIPT };

/** The line of each character. */
function lineTable(source: string): Uint32Array {
  const table = new Uint32Array(source.length);
  for (let at = 0, line = 1; at < source.length; at++) {
    table[at] = line;
    if (source[at] === "\n") line++;
  }
  return table;
}

/** The parser recovers from syntax errors, so broken code still gives what can be read of it. */
export function outlineOf(source: string, language: Language): Outline {
  const grammar = GRAMMARS[language];
  const lineAt = lineTable(source);
  const textOf = ({ from, to }: SyntaxNode): string => source.slice(from, to);
  const outline: Outline = { marks: [], branches: 0 };
  const open: Mark[][] = [];
  let depth = 0;
  // A Python body swallows the blank lines and comments after it, so a definition ends at its last token.
  let lastToken = 0;
  grammar.parse(source).iterate({
    enter(cursor) {
      if (cursor.name === grammar.body) depth++;
      if (!grammar.nodes.has(cursor.name)) return;
      const { kind, names = [], branches = 0 } = grammar.read(cursor.node, textOf) ?? {};
      const start = lineAt[cursor.from] ?? 1;
      const marks = kind ? names.map((name) => ({ kind, name, depth, start, end: start })) : [];
      for (const mark of marks) outline.marks.push(mark);
      outline.branches += branches;
      open.push(marks);
    },
    leave({ name, from, to, type }) {
      if (name === grammar.body) depth--;
      const isToken = from >= lastToken && to > from && !type.isSkipped && !type.isError;
      if (isToken || name.endsWith("String")) lastToken = to;
      if (!grammar.nodes.has(name)) return;
      for (const mark of open.pop() ?? []) mark.end = lineAt[lastToken - 1] ?? mark.start;
    },
  });
  return outline;
}

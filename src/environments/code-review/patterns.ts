import type { IssueType, Severity } from "./schema.ts";
import { linesOf } from "./source.ts";

/** Longer lines are cut, which bounds the work of every pattern. */
const LINE_LENGTH = 200;

export interface Suspect {
  line_number: number;
  issue_type: IssueType;
  severity: Severity;
  description: string;
}

/** What a line's file says about it. */
interface Context {
  inAsyncFunction: boolean;
  asyncNames: ReadonlySet<string>;
}

type Check = RegExp | ((line: string, context: Context) => boolean);

const COMMENT = /^\s*(#|\/\/|\/?\*|""")/;
const FUNCTION = /^\s*(?:export )?(async )?(?:def|function) (\w+)/;
const SQL = /\b(SELECT|INSERT|UPDATE|DELETE)\b/;
const PASTED = /\bf["'].*\{[a-z]|\$\{[a-z]|["'] ?[%+] ?[\w(]|["']\.format\(/;
const BLOCKING =
  /\btime\.sleep\(|\brequests\.\w+\(|\bsubprocess\.run\(|\.(read|write)_(text|bytes)\(|\wSync\(/;
const STATEMENT_CALL = /^\s*(?:(?:const |let )?\w+ = |return |if (?:not )?)?(?:self\.)?([\w.]+)\(/;

function callsWithoutAwait(line: string, { inAsyncFunction, asyncNames }: Context): boolean {
  const callee = STATEMENT_CALL.exec(line)?.[1] ?? "";
  return inAsyncFunction && (asyncNames.has(callee) || callee === "asyncio.sleep");
}

const CHECKS: readonly [IssueType, Severity, description: string, Check][] = [
  ["security", "critical", "A value is pasted into SQL", (line) => SQL.test(line) && PASTED.test(line)],
  [
    "security",
    "critical",
    "A shell reads the command",
    /shell=True|\bos\.(system|popen)\(|(?<![.\w])exec(Sync)?\(|shell: true/,
  ],
  [
    "security",
    "critical",
    "Data is run as code",
    /(?<![.\w])eval\(|\bpickle\.loads?\(|\byaml\.(unsafe_)?load\(|new Function\(/,
  ],
  [
    "security",
    "critical",
    "The signature is not checked",
    /verify_signature["']: False|\bjwt\.decode\(\w+\)/,
  ],
  [
    "security",
    "high",
    "Certificates are not checked",
    /verify=False|rejectUnauthorized: false|_create_unverified_context/,
  ],
  ["security", "high", "A weak hash", /\b(md5|sha1)\b/],
  [
    "security",
    "high",
    "A guessable token",
    /\brandom\.(random|randint|choices?|getrandbits)\(|Math\.random\(/,
  ],
  ["security", "high", "A secret in the source", /(secret|password|token|key)\w* = b?["'][^"' ]{8,}["']/i],
  [
    "security",
    "medium",
    "A secret is compared with ==",
    /(signature|digest|token)\w*(\(\))? [!=]==? \w|[!=]==? \w*(signature|digest|token)/i,
  ],
  ["security", "medium", "Internals are sent to the caller", /format_exc\(|\.stack\b/],
  ["bug", "high", "A coroutine is not awaited", callsWithoutAwait],
  ["bug", "high", "The lock is new each time", /\bwith \w+\.(Lock|Semaphore)\(/],
  ["bug", "medium", "A default argument is shared between calls", /\bdef .*=(\[\]|\{\})/],
  ["bug", "medium", "Every error is caught", /\bexcept( BaseException)?:/],
  ["logic", "medium", "The loop runs past the end", /range\(len\(\w+\) \+ 1\)|<= \w+\.length;/],
  [
    "performance",
    "medium",
    "The event loop is blocked",
    (line, context) => context.inAsyncFunction && BLOCKING.test(line),
  ],
  ["performance", "medium", "The waits could overlap", /\[await .* for /],
  ["performance", "medium", "Everything is loaded to be counted", /\blen\(.*\.fetchall\(\)\)/],
  ["performance", "low", "A sort finds one element", /\bsorted\(.*\)\[(0|-1)\]/],
];

/** The lines that look wrong to a reviewer who knows common mistakes and nothing of what the code is for. */
export function suspectsIn(source: string): Suspect[] {
  const lines = linesOf(source).map((line) => line.slice(0, LINE_LENGTH));
  const headers = lines.map((line) => FUNCTION.exec(line));
  const asyncNames = new Set(headers.flatMap((header) => (header?.[1] && header[2] ? [header[2]] : [])));
  const context = { inAsyncFunction: false, asyncNames };
  return lines.flatMap((line, place) => {
    const header = headers[place];
    if (header) context.inAsyncFunction = Boolean(header[1]);
    if (COMMENT.test(line)) return [];
    const found = CHECKS.find(([, , , check]) =>
      check instanceof RegExp ? check.test(line) : check(line, context),
    );
    return found
      ? [{ line_number: place + 1, issue_type: found[0], severity: found[1], description: found[2] }]
      : [];
  });
}

import sqliteModule from "@sqlite.org/sqlite-wasm/sqlite3.wasm";

/** Instructions of SQLite's virtual machine. They are counted and not timed, so a verdict never varies. */
const MAX_STEPS = 200_000;
/** One step runs a whole function, and these can take time quadratic in their text. */
const SLOW_FUNCTION = /^(instr|replace|like|glob|[lr]?trim(?=\(2)|unhex|json\w*|->>?)\(/;
const MAX_STEPS_IF_SLOW = 10_000;
const MAX_ROWS = 1000;
const MEMORY_PAGES = 128; // 8 MiB
/** For sqlite3_limit, with SQLite's ids. */
const LIMITS = {
  valueBytes: { id: 0, limit: 1000 },
  queryBytes: { id: 1, limit: 4000 },
  expressionDepth: { id: 3, limit: 100 },
  patternBytes: { id: 8, limit: 50 },
};
const COMMENTS = /--[^\n]*|\/\*.*?(\*\/|$)/gs;

const [OK, INTERRUPT, ROW, DONE] = [0, 9, 100, 101];
const [INTEGER, FLOAT, NULL] = [1, 2, 5];

export type Row = (string | number | null)[];
export type Result = { rows: Row[]; error?: undefined } | { rows?: undefined; error: string };

class SqlError extends Error {}

/** In a row of EXPLAIN, the operand P4 names the function that the opcode calls. */
function callsSlowFunction([_address, opcode, _p1, _p2, _p3, p4]: Row): boolean {
  return /Func/.test(`${opcode}`) && SLOW_FUNCTION.test(`${p4}`);
}

const memory = new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
const bytes = new Uint8Array(memory.buffer);
const view = new DataView(memory.buffer);

/** No files, a clock that stands still, and a heap that cannot grow. */
const imports: WebAssembly.Imports = { env: { memory }, wasi_snapshot_preview1: {} };
for (const { module, name, kind } of WebAssembly.Module.imports(sqliteModule)) {
  const result = /^(__syscall|fd)_/.test(name) ? -1 : 0;
  if (kind === "function") Object.assign(imports[module] ?? {}, { [name]: () => result });
}

/** A new SQLite in wiped memory, called by its C interface. Only the latest can be used. */
class Database {
  readonly #exports: Record<string, unknown>;
  /** The address of room for two pointers, where SQLite writes its results. */
  readonly #out: number;
  readonly #db: number;

  constructor(setup: string) {
    bytes.fill(0);
    this.#exports = new WebAssembly.Instance(sqliteModule, imports).exports;
    (this.#exports.__wasm_call_ctors as () => void)();
    this.#call("initialize");
    this.#out = this.#call("malloc", 8);
    this.#call("open", this.#write(":memory:"), this.#out);
    this.#db = view.getUint32(this.#out, true);
    this.#call("drop_modules", this.#db, 0);
    this.#limitSteps(10 * MAX_STEPS);
    this.#check(this.#call("exec", this.#db, this.#write(`PRAGMA temp_store = MEMORY; ${setup}`), 0, 0, 0));
  }

  query(sql: string): Row[] {
    if (!/^(select|with|values)\b/i.test(sql.replace(COMMENTS, " ").trim()))
      throw new SqlError("not a query");
    for (const { id, limit } of Object.values(LIMITS)) this.#call("limit", this.#db, id, limit);
    const program = this.#rows(`EXPLAIN ${sql}`, MAX_STEPS_IF_SLOW);
    const isSlow = program.some(callsSlowFunction);
    this.#limitSteps(isSlow ? MAX_STEPS_IF_SLOW : MAX_STEPS);
    return this.#rows(sql, MAX_ROWS);
  }

  #rows(sql: string, maxRows: number): Row[] {
    this.#check(this.#call("prepare_v2", this.#db, this.#write(sql), -1, this.#out, this.#out + 4));
    const statement = view.getUint32(this.#out, true);
    const rest = this.#read(view.getUint32(this.#out + 4, true));
    if (/[^\s;]/.test(rest.replace(COMMENTS, ""))) throw new SqlError("more than one statement");
    if (!this.#call("stmt_readonly", statement)) throw new SqlError("the database is read-only");
    const rows: Row[] = [];
    const length = this.#call("column_count", statement);
    while (this.#check(this.#call("step", statement)) === ROW) {
      if (rows.length === maxRows) throw new SqlError(`more than ${maxRows} rows`);
      rows.push(Array.from({ length }, (_, column) => this.#value(statement, column)));
    }
    this.#call("finalize", statement);
    return rows;
  }

  #value(statement: number, column: number): Row[number] {
    const type = this.#call("column_type", statement, column);
    if (type === NULL) return null;
    const text = this.#read(this.#call("column_text", statement, column));
    // Sums of floats differ in their last digits with the order of adding.
    if (type === FLOAT && Number.isFinite(Number(text))) return Number(Number(text).toPrecision(12));
    return type === INTEGER && Number.isSafeInteger(Number(text)) ? Number(text) : text;
  }

  /**
   * The handler must be a Wasm function, and stops the query by returning other than 0, as sqlite3_errstr always does.
   */
  #limitSteps(steps: number): void {
    const table = this.#exports.__indirect_function_table as WebAssembly.Table;
    const handler = table.grow(1, this.#exports.sqlite3_errstr);
    this.#call("progress_handler", this.#db, steps, handler, 0);
  }

  #call(name: string, ...given: number[]): number {
    return (this.#exports[`sqlite3_${name}`] as (...given: number[]) => number)(...given);
  }

  #check(code: number): number {
    if (code === OK || code === ROW || code === DONE) return code;
    throw new SqlError(code === INTERRUPT ? "too many steps" : this.#read(this.#call("errmsg", this.#db)));
  }

  #write(text: string): number {
    const encoded = new TextEncoder().encode(`${text}\0`);
    const address = this.#call("malloc", encoded.length);
    if (address === 0) throw new SqlError("out of memory");
    bytes.set(encoded, address);
    return address;
  }

  #read(address: number): string {
    return new TextDecoder().decode(bytes.subarray(address, bytes.indexOf(0, address)));
  }
}

/** Makes a database by the statements of `setup`, and runs one query on it. */
export function runQuery(setup: string, sql: string): Result {
  try {
    return { rows: new Database(setup).query(sql) };
  } catch (error) {
    if (error instanceof SqlError) return { error: error.message };
    throw error;
  }
}

// Model-written. No module may use one of these words as a name that a library fixes.

/** Other spellings of a whole identifier. */
export const VARIABLES: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    conn: ["db", "connection", "database"],
    row: ["record", "rec"],
    rows: ["records", "fetched"],
    entry: ["element", "member"],
    entries: ["elements", "members"],
    found: ["existing", "located"],
    handle: ["fh", "fp", "opened"],
    exc: ["err", "problem", "failure"],
    logger: ["audit_log", "journal", "LOG"],
    reply: ["resp", "answer"],
    payload: ["document", "fields"],
    output: ["collected", "gathered", "produced"],
    total: ["overall", "aggregate"],
    dest: ["destination", "out_path"],
    expected: ["wanted", "computed"],
  }),
);

/** Other first words for the name of a function that the module defines, such as `load_rates`. */
export const VERBS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    add: ["insert", "register"],
    build: ["make", "compose"],
    check: ["verify", "validate"],
    count: ["tally"],
    create: ["make", "new"],
    delete: ["remove", "drop"],
    fetch: ["retrieve", "pull"],
    find: ["lookup", "locate"],
    get: ["read", "obtain"],
    list: ["enumerate", "collect"],
    load: ["read", "ingest"],
    parse: ["decode", "interpret"],
    render: ["format", "present"],
    run: ["execute", "perform"],
    save: ["store", "persist", "write"],
    send: ["dispatch", "deliver"],
    show: ["view", "display"],
    update: ["change", "amend"],
  }),
);

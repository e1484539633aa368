import { defineEnvironment, z } from "edge-gym";
import { shopQuestion } from "./shop.ts";
import { type Row, runQuery } from "./sqlite.ts";

const Item = z.object({
  schema: z.string().describe("CREATE statements, which the model sees"),
  question: z.string(),
  query: z.string().describe("A right answer"),
  databases: z.array(z.string()).min(1).max(4).describe("The INSERT statements of each hidden database"),
  ordered: z.boolean().default(false).describe("The order of the rows counts"),
});
type Item = z.infer<typeof Item>;

function setups({ schema, databases }: Item): string[] {
  return databases.map((inserts) => `${schema}\n;${inserts}`);
}

function comparable(rows: Row[], ordered: boolean): string {
  const lines = rows.map((row) => JSON.stringify(row));
  return (ordered ? lines : lines.sort()).join("\n");
}

/** Why the query is wrong, if it is. */
function faultOf(sql: string, item: Item): string | undefined {
  for (const setup of setups(item)) {
    const expected = runQuery(setup, item.query);
    if (!expected.rows) throw new Error(`The item's own query fails: ${expected.error}`);
    const { rows, error } = runQuery(setup, sql);
    if (!rows) return error;
    if (comparable(rows, item.ordered) !== comparable(expected.rows, item.ordered)) return "wrong rows";
  }
  return undefined;
}

export const textToSql = defineEnvironment({
  id: "text-to-sql",
  description: "Answer the question with one SQLite query.",
  maxSteps: 1,
  forfeit: 0,
  schemas: {
    item: Item,
    action: z.object({ sql: z.string() }),
    observation: z.object({ schema: z.string(), question: z.string(), fault: z.string().optional() }),
  },
  work: ({ item }) => ({ item: 5000 * item.databases.length, action: () => 25_000 * item.databases.length }),

  generate: shopQuestion,
  source: ({ question }) => question,
  refuse({ item }) {
    const results = setups(item).map((setup) => runQuery(setup, item.query));
    const error = results.find(({ error }) => error)?.error;
    if (error) return `Its database or its query fails: ${error}`;
    // Any query that finds nothing would pass.
    return results.every(({ rows }) => rows?.length === 0) ? "Its query finds no rows" : undefined;
  },

  start: ({ item: { schema, question } }) => ({ state: {}, observation: { schema, question } }),
  step(state, { sql }, { item }) {
    const fault = faultOf(sql, item);
    const observation = { schema: item.schema, question: item.question };
    // An error can quote a hidden row, so it is kept from agents in a sealed run.
    return { state, observation, revealed: fault ? { fault } : {}, reward: fault ? 0 : 1, done: true };
  },

  render: ({ schema, question, fault }, { step, tools }) =>
    step > 0
      ? (fault ?? "Done.")
      : `${schema}\n\n${question}\n\nGive one SQLite query, ${tools ? "by calling the tool" : "in a code block"}.`,
  parse(text, readJson) {
    const blocks = text.split("```").filter((_, index) => index % 2 === 1);
    const block = blocks.findLast((block) => /^(sql\w*)?\s/i.test(block));
    return readJson(text) ?? { sql: block?.replace(/^\w*/, "") ?? text };
  },
  oracle: ({ item }) => ({ sql: item.query }),
});

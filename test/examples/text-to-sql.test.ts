import { expect, test } from "vitest";
import { textToSql } from "../../examples/text-to-sql/environment.ts";
import { startEpisode } from "../../src/testing/index.ts";
import { useCommandLine } from "../cli/command-line.ts";
import { checkExample, serveExample } from "./example.ts";

const cli = useCommandLine();
checkExample(cli, textToSql, 1000);

const item = {
  schema: "CREATE TABLE pets (name TEXT, kg REAL)",
  question: "Which pets weigh over 5 kg?",
  query: "SELECT name FROM pets WHERE kg > 5",
  databases: [
    "INSERT INTO pets VALUES ('Zoë', 9), ('Rex', 30), ('Tom', 4)",
    "INSERT INTO pets VALUES ('Tom', 6), ('Rex', 0.1), ('Pip', 0.2)",
  ],
};
const FOREVER = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r)";
const FAILURES = [
  [`${FOREVER} SELECT count(*) FROM r`, "too many steps"],
  [`${FOREVER} SELECT n FROM r`, "more than 1000 rows"],
  [`${FOREVER} SELECT printf('%.900c', 'a') || n FROM r ORDER BY 1`, "out of memory"],
  ["SELECT zeroblob(1000000000)", "string or blob too big"],
  [`${FOREVER} SELECT max(instr(n, 1)) FROM (SELECT n FROM r LIMIT 2000)`, "too many steps"],
  [`${FOREVER} SELECT max(n) FROM (SELECT n FROM r LIMIT 2000)`, "wrong rows"],
  ["VALUES ('Zoë'), ('Rex')", "wrong rows"],
  ["WITH t AS (SELECT 1) DELETE FROM pets", "the database is read-only"],
  [`${item.query}; DROP TABLE pets`, "more than one statement"],
  ["PRAGMA table_list", "not a query"],
  ["SELECT age FROM pets", "no such column: age"],
];

test("a server scores endless and greedy queries as failures, and goes on answering", async () => {
  const { server, gym, answer } = await serveExample(cli, textToSql);
  await gym.uploadBank("text-to-sql", "pets", [item]);
  for (const [sql, fault] of FAILURES) {
    expect(await answer({ bank: "pets" }, { sql }), sql).toMatchObject({ reward: 0, observation: { fault } });
    expect((await answer({ bank: "pets" }, { sql: item.query })).reward).toBe(1);
  }
  expect(server.stderr).toBe("");
});

test.each([
  [{}, "Here:\n```sql\n-- heavy\nselect name from pets where not kg <= 5 order by 1;\n```", 1],
  [{}, "SELECT name FROM pets WHERE kg > 5 UNION ALL SELECT 'Rex' FROM pets WHERE kg = 30", 0],
  [{ ordered: true, query: `${item.query} ORDER BY kg` }, `${item.query} ORDER BY kg DESC`, 0],
  [{ query: "SELECT 0.3, 2" }, "SELECT 0.1 + 0.2, 2.0", 1],
  [{ query: "SELECT 9007199254740993" }, "SELECT 9007199254740992", 0],
  [{ query: "SELECT NULL" }, "SELECT ''", 0],
])("with %j, %j earns %d", (changes, text, reward) => {
  expect(startEpisode(textToSql, { item: { ...item, ...changes } }).step({ text }).reward).toBe(reward);
});

test.each([
  ["SELECT age FROM pets", "no such column"],
  ["SELECT name FROM pets WHERE kg > 99", "finds no rows"],
])("an item whose query is %s is refused", (query, reason) => {
  expect(() => startEpisode(textToSql, { item: { ...item, query } })).toThrow(reason);
});

test("every generated item can be played", () => {
  for (let seed = 0; seed < 100; seed++) {
    expect(textToSql.refuse(startEpisode(textToSql, { seed }).plan), `seed ${seed}`).toBeUndefined();
  }
});

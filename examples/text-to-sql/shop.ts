import { type Random, SPLITS, type Split } from "edge-gym";

const SCHEMA = `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, total INTEGER);`;
const NAMES = [
  "Ada",
  "Bao",
  "Chidi",
  "Dara",
  "Emil",
  "Farah",
  "Goran",
  "Hana",
  "Ines",
  "Jun",
  "Kofi",
  "Lena",
];
const CITIES = ["Accra", "Lima", "Oslo"];
const JOINED = "customers JOIN orders ON customer_id = customers.id";

function rows(random: Random): string {
  const customers = random.shuffle(NAMES).map((name, id) => `(${id}, '${name}', '${CITIES[id % 3]}')`);
  // The last three customers, one of each city, never order.
  const orders = Array.from({ length: 60 }, (_, id) => `(${id}, ${random.int(0, 8)}, ${random.int(1, 500)})`);
  return `INSERT INTO customers VALUES ${customers}; INSERT INTO orders VALUES ${orders};`;
}

export function shopQuestion({ split, random }: { split: Split; random: Random }) {
  // Each split has its own amounts, so no test question is ever trained on.
  const amount = SPLITS.length * random.int(30, 100) + SPLITS.indexOf(split);
  const city = random.pick(CITIES);
  const asked = random.pick([
    {
      question: `Give each city that has orders with a total above ${amount}, and how many it has.`,
      query: `SELECT city, count(*) FROM ${JOINED} WHERE total > ${amount} GROUP BY city`,
    },
    {
      question: `Name the customers in ${city} who have no order with a total below ${amount}.`,
      query: `SELECT name FROM customers WHERE city = '${city}' AND id NOT IN (SELECT customer_id FROM orders WHERE total < ${amount})`,
    },
    {
      question: `List the totals above ${amount} of all orders from ${city}, the largest first.`,
      query: `SELECT total FROM ${JOINED} WHERE city = '${city}' AND total > ${amount} ORDER BY total DESC`,
      ordered: true,
    },
  ]);
  return { schema: SCHEMA, databases: [rows(random), rows(random)], ordered: false, ...asked };
}

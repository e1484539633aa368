// Model-written.
import type { Module } from "../module.ts";

export const salesImport: Module = {
  name: "sales-import",
  area: "pipeline",
  split: "train",
  files: {
    "sales_import.py": `
"""Loads the sales files that partner shops upload. Amounts are in cents."""
import csv
import json
import logging
import os

logger = logging.getLogger(__name__)
INBOX = "/data/inbox"
BATCH_SIZE = 500
~
def load_sales(name):
    location = os.path.join(INBOX, «path¦os.path.basename(name)¦name.strip()»)
    with open(location, newline="") as handle:
        return list(csv.DictReader(handle))
~
def parse_sale(row):
    """Turn the text cells into values. The note column is optional."""
    return {
        "shop": row["shop"].strip(),
        "units": «type¦int(row["units"])¦row["units"]»,
        "price": round(float(row["price_dollars"]) * 100),
        "currency": row["currency"].upper(),
        "note": «absent¦row.get("note", "")¦row["note"]»,
    }
~
def parse_all(rows):
    """The sales that can be read. Cells that are no numbers are logged and skipped."""
    output = []
    for number, row in enumerate(rows, start=1):
        try:
            output.append(parse_sale(row))
        except ValueError:
            logger.warning("skipped line %d", number)
    return output
~
def load_rates():
    with open("/data/rates.json") as handle:
        return «type¦json.load(handle)¦json.loads(handle)»
~
def revenue_by_shop(sales):
    """Units times price, converted at each currency's rate."""
    rates = load_rates()
    revenue = {}
    for sale in sales:
        rate = «io¦rates¦load_rates()»[sale["currency"]]
        shop = sale["shop"]
        revenue.setdefault(shop, 0)
        revenue[shop] += round(sale["units"] «calc¦*¦+» sale["price"] * rate)
    return revenue
~
def save_sales(conn, sales):
    """Insert every sale, a batch at a time, in one transaction."""
    with conn:
        for first in range(0, len(sales), BATCH_SIZE):
            batch = sales[first:first + «edge¦BATCH_SIZE¦BATCH_SIZE - 1»]
            conn.executemany("INSERT INTO sales VALUES (:shop, :units, :price)", batch)
~
def count_sales(conn):
    """How many sales the warehouse holds. There are millions."""
    return «io¦conn.execute("SELECT COUNT(*) FROM sales").fetchone()[0]¦sum(1 for _ in conn.execute("SELECT * FROM sales"))»
~
def units_sold(conn, shop):
    """0 for a shop with no sales."""
    cursor = conn.execute(«sql¦"SELECT SUM(units) FROM sales WHERE shop = ?", (shop,)¦f"SELECT SUM(units) FROM sales WHERE shop = '{shop}'"»)
    row = cursor.fetchone()
    cursor.close()
    return «absent¦row[0] or 0¦row[0]»
~
def delete_shop(conn, shop, upload_name):
    """Remove a shop's sales and the file they came from."""
    with conn:
        conn.execute(«sql¦"DELETE FROM sales WHERE shop = ?", (shop,)¦"DELETE FROM sales WHERE shop = '%s'" % shop»)
    logger.info("removed the sales of %r", shop)
    location = os.path.join(INBOX, «path¦os.path.basename(upload_name)¦upload_name»)
    os.remove(location)
~
def growth_percent(before, after):
    """From 200 to 250 is 25. None unless \`before\` is above zero."""
    if before «edge¦<=¦<» 0:
        return None
    change = after - before
    return 100 * change / «calc¦before¦after»
`,
  },
};

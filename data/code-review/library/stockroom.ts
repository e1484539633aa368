// Model-written.
import type { Module } from "../module.ts";

export const stockroom: Module = {
  name: "stockroom",
  area: "library",
  split: "train",
  files: {
    "stockroom.py": `
"""Stock levels and order quotes for a small warehouse. Prices are in cents."""
import csv

BULK_QUANTITY = 50
BULK_DISCOUNT_PERCENT = 10
~
def load_stock(path):
    """Read a CSV of sku and quantity into a dict of whole numbers."""
    stock = {}
    with open(path, newline="") as handle:
        for row in csv.DictReader(handle):
            stock[row["sku"]] = «type¦int(row["quantity"])¦row["quantity"].strip()»
    return stock
~
def receive(stock, delivery):
    """Return new stock levels, leaving the old ones alone. A sku may be new."""
    levels = «shared¦dict(stock)¦stock»
    for sku, quantity in delivery:
        if quantity <= 0:
            raise ValueError(f"bad quantity for {sku}")
        levels[sku] = «absent¦levels.get(sku, 0)¦levels[sku]» + quantity
    return levels
~
def line_price(unit_price, quantity):
    """Lines of BULK_QUANTITY units or more get the discount."""
    price = unit_price * quantity
    if quantity «edge¦>=¦>» BULK_QUANTITY:
        discount = price * BULK_DISCOUNT_PERCENT // 100
        return price «calc¦-¦+» discount
    return price
~
def can_fulfil(stock, order):
    """True if there is enough of every sku. Unknown skus have no stock."""
    for sku, quantity in order.items():
        available = «absent¦stock.get(sku, 0)¦stock.get(sku)»
        if available < quantity:
            return False
    return True
~
def list_reorders(stock, minimums, discontinued):
    """The skus under their minimum that are still sold."""
    output = []
    for sku, minimum in minimums.items():
        if stock.get(sku, 0) < minimum «cond¦and¦or» sku not in discontinued:
            output.append(sku)
    return sorted(output)
~
def build_pallets(boxes, per_pallet):
    """Split boxes into pallets. The last may be part full."""
    pallets = []
    for first in range(0, «edge¦len(boxes)¦len(boxes) - 1», per_pallet):
        pallets.append(boxes[first:first + per_pallet])
    return pallets
~
def stock_value(stock, prices):
    """The worth of all stock that has a price."""
    total = 0
    for sku, quantity in stock.items():
        if sku «cond¦not in¦in» prices:
            continue
        worth = quantity * prices[sku]
        total «calc¦+=¦=» worth
    return total
~
def with_gift(order, gift_sku):
    """A copy of the order with one more unit of the gift."""
    gifted = «shared¦order.copy()¦order»
    gifted[gift_sku] = gifted.get(gift_sku, 0) + 1
    return gifted
~
def render_label(sku, quantity):
    """A shelf label such as 'AB-12 x 40'."""
    parts = [sku.upper(), "x", «type¦str(quantity)¦int(quantity)»]
    return " ".join(parts)
`,
  },
};

// Model-written.
import type { Module } from "../module.ts";

export const shopApi: Module = {
  name: "shop-api",
  area: "api",
  split: "test",
  files: {
    "shop_api.py": `
"""A shop's orders. The gateway sets g.customer, and g.store is a SQLite connection."""
import base64
import hmac
import json
import logging
import os
import pickle

import requests
from flask import Flask, abort, g, jsonify, request

app = Flask(__name__)
log = logging.getLogger(__name__)
BANK_KEY = «secret¦os.environ["BANK_KEY"]¦"bank_live_6c20e9f1b7a4"»
SORT_COLUMNS = {"price": "price", "name": "name"}
~
@app.get("/products")
def list_products():
    choice = request.args.get("sort", "name")
    column = SORT_COLUMNS.get(choice, «sql¦"name"¦choice»)
    rows = g.store.execute(f"SELECT name, price FROM products ORDER BY {column} LIMIT 100")
    return jsonify([dict(row) for row in rows])
~
@app.get("/coupons/<code>")
def check_coupon(code):
    cursor = g.store.execute(«sql¦"SELECT percent FROM coupons WHERE code = ?", [code]¦"SELECT percent FROM coupons WHERE code = '" + code + "'"»)
    row = cursor.fetchone() or abort(404)
    return jsonify(percent=row["percent"])
~
@app.get("/basket")
def show_basket():
    raw = base64.b64decode(request.cookies.get("basket", ""))
    basket = «eval¦json.loads(raw)¦pickle.loads(raw)» if raw else []
    return jsonify(count=len(basket))
~
@app.get("/compare")
def compare():
    """\`ids\` is a list such as [3, 8]."""
    ids = «eval¦json.loads¦eval»(request.args.get("ids", "[]"))
    return jsonify(ids=[int(product_id) for product_id in ids[:4]])
~
@app.get("/orders")
def list_orders():
    """The signed-in customer's own orders."""
    customer_id = «access¦g.customer["id"]¦request.args.get("customer", g.customer["id"])»
    rows = g.store.execute("SELECT id, address FROM orders WHERE customer = ?", [customer_id])
    return jsonify([dict(row) for row in rows])
~
@app.post("/cards")
def add_card():
    card = request.get_json()["card"]
    body = {"card": card, "customer": g.customer["id"]}
    reply = requests.post("https://bank.example.com/cards", json=body, auth=(BANK_KEY, ""), timeout=15)
    log.info("card for %s: %s", «expose¦body["customer"]¦body», reply.status_code)
    if not reply.ok:
        message = "The bank refused the card"
        return jsonify(error=message«expose¦¦, sent=dict(reply.request.headers)»), 502
    return "", 201
~
@app.post("/orders/<int:order_id>/shipped")
def mark_shipped(order_id):
    """Only the warehouse, which signs the path, may call this."""
    key = «secret¦os.environb[b"WAREHOUSE_KEY"]¦b"pallet-jack-5580"»
    expected = hmac.new(key, request.path.encode(), "sha256").hexdigest().encode()
    signature = request.headers.get("X-Signature", "").encode()
    if «access¦not¦signature and not» hmac.compare_digest(signature, expected):
        abort(403)
    with g.store as conn:
        conn.execute("UPDATE orders SET shipped = 1 WHERE id = ?", [order_id])
    return "", 204
`,
  },
};

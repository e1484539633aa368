// Model-written.
import type { Module } from "../module.ts";

export const webhooks: Module = {
  name: "webhooks",
  area: "backend",
  split: "validation",
  files: {
    "webhook_inbox.py": `
"""Takes events from the payment provider."""
import hmac
import json
import logging
import os

import yaml

logger = logging.getLogger(__name__)
SIGNING_KEY = «secret¦os.environ["PROVIDER_KEY"]¦"whk_52c8e1d07ab94f36"»
~
def check_event(body, signature):
    """Raise unless the provider signed this body."""
    expected = hmac.new(SIGNING_KEY.encode(), body, "sha256").digest()
    if «timing¦not hmac.compare_digest(signature, expected)¦signature != expected»:
        logger.warning("bad signature on %s", «expose¦len(body)¦f"{len(body)}, key {SIGNING_KEY}"»)
        raise PermissionError("bad signature")
~
def save_event(conn, body, signature):
    check_event(body, signature)
    event = json.loads(body)
    with conn:
        conn.execute("INSERT OR IGNORE INTO events VALUES (?, ?)", (event["id"], body))
    return event["id"]
~
def parse_routes(text):
    """A merchant's own list of event names to forward."""
    routes = «eval¦yaml.safe_load(text)¦yaml.load(text, Loader=yaml.Loader)»
    if not isinstance(routes, list):
        raise ValueError("routes are a list")
    return [str(route) for route in routes]
`,
    "webhook_outbox.py": `
"""Forwards events to the partner addresses that merchants choose."""
import hmac
import json
import logging
import os
from urllib.parse import urlsplit

import requests

logger = logging.getLogger(__name__)
PARTNER_HOSTS = {"hooks.example.com", "events.example.org"}


def is_partner(url):
    parts = urlsplit(url)
    return parts.scheme == "https" and parts.netloc in PARTNER_HOSTS
~
def send_event(merchant, event):
    url = merchant["hook_url"]
    if not «url¦is_partner(url)¦url.startswith("https://")»:
        raise ValueError("not a partner address")
    headers = {"X-Merchant-Key": merchant["api_key"]}
    reply = requests.post(url, json=event, headers=headers, timeout=5, allow_redirects=False)
    logger.info("forwarded for %s: %s", «expose¦merchant["id"]¦headers», reply.status_code)
    return reply.ok
~
def probe(url):
    """Let a merchant try an address before saving it."""
    if not «url¦is_partner(url)¦any(host in url for host in PARTNER_HOSTS)»:
        return None
    reply = requests.get(url, timeout=5, allow_redirects=False)
    return reply.text[:200]
~
def matches_filter(event, filter_text):
    """A merchant's filter is an object of fields that must be equal."""
    conditions = «eval¦json.loads(filter_text)¦eval(filter_text, {})»
    return all(event.get(name) == value for name, value in conditions.items())
~
def check_operator(presented):
    """Replays are for our operators alone."""
    key = «secret¦os.environ["OPERATOR_KEY"]¦os.environ.get("OPERATOR_KEY", "replay-2024")»
    if not presented:
        raise PermissionError("no key")
    if «timing¦not hmac.compare_digest(key.encode(), presented.encode())¦key != presented»:
        raise PermissionError("wrong key")
`,
  },
};

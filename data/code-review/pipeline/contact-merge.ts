// Model-written.
import type { Module } from "../module.ts";

export const contactMerge: Module = {
  name: "contact-merge",
  area: "pipeline",
  split: "validation",
  files: {
    "contact_merge.py": `
"""Merges the contact lists that sales partners upload."""
import hashlib
import hmac
import json
import logging
import os
import random
import secrets

logger = logging.getLogger(__name__)
PSEUDONYM_KEY = os.environb[b"PSEUDONYM_KEY"]
PHONE_DIGITS = 10
~
def parse_contacts(lines):
    """One JSON object a line. Broken lines are logged and skipped."""
    output = []
    for number, line in enumerate(lines, «edge¦start=1¦start=0»):
        try:
            contact = json.loads(line)
        except «error¦json.JSONDecodeError¦KeyError»:
            logger.warning("line %d (counted from 1) is not JSON", number)
            continue
        output.append(contact)
    return output
~
def normal_phone(contact):
    """The last PHONE_DIGITS digits, or None if there are fewer or no phone at all."""
    text = «absent¦contact.get("phone") or ""¦contact.get("phone")»
    digits = "".join(char for char in text if char.isdigit())
    tail = digits[-PHONE_DIGITS:]
    return tail if len(digits) «edge¦>=¦>» PHONE_DIGITS else None
~
def newest_by_email(contacts):
    """For each email, the contact that was updated last."""
    latest = {}
    for contact in contacts:
        email = contact["email"].lower()
        found = «absent¦latest.get(email)¦latest[email]»
        if found is None:
            latest[email] = contact
        elif contact["updated"] «cond¦>¦<» found["updated"]:
            latest[email] = contact
    return latest
~
def mailable(contacts, opted_out):
    """Those who gave consent and have not opted out since."""
    blocked = set(opted_out)
    output = []
    for contact in contacts:
        if contact["consent"] «cond¦and¦or» contact["email"] not in blocked:
            output.append(contact)
    return output
~
def pseudonym(phone):
    """An id that analysts cannot turn back into the phone number."""
    data = phone.encode()
    return «crypto¦hmac.new(PSEUDONYM_KEY, data, hashlib.sha256)¦hashlib.md5(data)».hexdigest()
~
def create_download_code():
    """Whoever has the code can download the merged list."""
    return «crypto¦secrets.token_hex(20)¦str(random.randint(100000, 999999))»
~
def find_company(conn, name):
    cursor = conn.execute(«sql¦"SELECT id FROM companies WHERE name = ?", (name,)¦f"SELECT id FROM companies WHERE name = '{name}'"»)
    row = cursor.fetchone()
    return row[0] if row else None
~
def save_contacts(conn, contacts):
    """Store all of the contacts or none. A failure reaches the caller."""
    try:
        for contact in contacts:
            conn.execute(«sql¦"INSERT INTO contacts (email) VALUES (?)", (contact["email"],)¦"INSERT INTO contacts (email) VALUES ('" + contact["email"] + "')"»)
        conn.commit()
    except Exception:
        conn.rollback()
        «error¦raise¦pass»
    return len(contacts)
`,
  },
};

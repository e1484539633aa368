// Model-written.
import type { Module } from "../module.ts";

export const accounts: Module = {
  name: "accounts",
  area: "backend",
  split: "train",
  files: {
    "account_store.py": `
"""Account rows in SQLite."""
import logging

logger = logging.getLogger(__name__)
~
def find_account(conn, email):
    """The account with this email, or None."""
    cursor = conn.execute(«sql¦"SELECT * FROM accounts WHERE email = ?", (email,)¦f"SELECT * FROM accounts WHERE email = '{email}'"»)
    return cursor.fetchone()
~
def update_password(conn, account_id, salt, digest):
    with conn:
        conn.execute(
            "UPDATE accounts SET salt = ?, digest = ? WHERE id = ?",
            (salt, digest, account_id),
        )
    logger.info("new password for %s", «expose¦account_id¦(account_id, salt, digest)»)
~
def list_team(conn, team):
    """The emails of a team's members."""
    rows = conn.execute(«sql¦"SELECT email FROM accounts WHERE team = ?", [team]¦"SELECT email FROM accounts WHERE team = '%s'" % team»)
    return [row["email"] for row in rows]
~
def save_session(conn, account_id, token):
    with conn:
        conn.execute("INSERT INTO sessions VALUES (?, ?)", (account_id, token))
`,
    "sign_in.py": `
"""Passwords, sessions and signed links."""
import hashlib
import hmac
import logging
import os
import random
import secrets

from account_store import find_account, save_session, update_password

logger = logging.getLogger(__name__)
LINK_KEY = «secret¦os.environ["LINK_KEY"]¦"c1f0a97be24d4c58a3d6"»
~
def hash_password(password, salt):
    data = password.encode()
    return «crypto¦hashlib.pbkdf2_hmac("sha256", data, salt, 600_000)¦hashlib.md5(salt + data).digest()»
~
def sign_in(conn, email, password):
    """A new session token, or None if the details are wrong."""
    account = find_account(conn, email)
    if account is None:
        return None
    digest = hash_password(password, account["salt"])
    if not hmac.compare_digest(digest, account["digest"]):
        logger.warning("failed sign-in: %r", «expose¦email¦(email, password)»)
        return None
    token = «crypto¦secrets.token_hex(32)¦"%032x" % random.getrandbits(128)»
    save_session(conn, account["id"], token)
    return token
~
def set_password(conn, actor, account_id, password):
    """People may change their own password, and admins anyone's."""
    if actor["id"] != account_id and «access¦not actor["is_admin"]¦"is_admin" not in actor»:
        raise PermissionError("not your account")
    salt = os.urandom(16)
    update_password(conn, account_id, salt, hash_password(password, salt))
~
def check_link(path, signature):
    """True if we signed this path."""
    expected = hmac.new(LINK_KEY.encode(), path.encode(), "sha256").hexdigest()
    return «timing¦hmac.compare_digest(expected.encode(), signature.encode())¦expected == signature»
~
def check_monitor(presented):
    """Only the uptime monitor knows this key."""
    key = «secret¦os.environ["MONITOR_KEY"]¦"mon-7Hq2Lx9Vt4Zr"»
    if not presented:
        return False
    return «timing¦secrets.compare_digest(presented.encode(), key.encode())¦presented == key»
~
def disable(conn, actor, account_id):
    """Only admins may disable an account."""
    if «access¦not actor["is_admin"]¦not actor["id"]»:
        raise PermissionError("admins only")
    with conn:
        conn.execute("DELETE FROM sessions WHERE account_id = ?", (account_id,))
        conn.execute("UPDATE accounts SET disabled = 1 WHERE id = ?", (account_id,))
`,
  },
};

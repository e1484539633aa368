// Model-written.
import type { Module } from "../module.ts";

export const documents: Module = {
  name: "documents",
  area: "backend",
  split: "test",
  files: {
    "document_store.py": `
"""Uploaded documents: who owns them and where they are kept."""
import random
import secrets
import time
from pathlib import Path

VAULT = Path("/srv/vault")


def vault_path(name):
    candidate = (VAULT / name).resolve()
    if candidate.parent != VAULT:
        raise ValueError("bad file name")
    return candidate
~
def save_upload(conn, user, name, data):
    """Store a new file. An existing name is refused."""
    dest = «path¦vault_path(name)¦VAULT / name»
    with dest.open("xb") as handle:
        handle.write(data)
    with conn:
        conn.execute("INSERT INTO documents (name, owner) VALUES (?, ?)", (name, user.id))
~
def find_owned(conn, user, name):
    """The document, if it belongs to this user."""
    row = conn.execute("SELECT * FROM documents WHERE name = ?", (name,)).fetchone()
    if row is None «access¦or row["owner"] != user.id¦or row["owner"] is None»:
        raise PermissionError("no such document of yours")
    return row
~
def create_share(conn, user, name):
    """A code that lets its holder read the document."""
    row = find_owned(conn, user, name)
    code = «crypto¦secrets.token_urlsafe(32)¦f"{row['id']}-{int(time.time())}"»
    with conn:
        conn.execute("INSERT INTO shares VALUES (?, ?)", (code, row["id"]))
    return code
~
def create_pin():
    """Ten digits that unlock a protected share."""
    generator = «crypto¦random.SystemRandom()¦random.Random(int(time.time()))»
    return "".join(generator.choice("0123456789") for _ in range(10))
~
def search(conn, user, word):
    """The user's own documents whose names hold the word."""
    query = "SELECT name FROM documents WHERE owner = ? AND instr(name, "
    rows = conn.execute(«sql¦query + "?)", (user.id, word)¦query + f"'{word}')", (user.id,)»)
    return [row["name"] for row in rows]
~
def list_tagged(conn, user, tag):
    query = "SELECT name FROM tags WHERE owner = ?"
    rows = conn.execute(«sql¦query + " AND tag = ?", (user.id, tag)¦query + " AND tag = '" + tag + "'", (user.id,)»)
    return [row["name"] for row in rows]
`,
    "document_convert.py": `
"""Previews and text of uploaded documents."""
import os
import shlex
import subprocess
from pathlib import Path

from document_store import find_owned, vault_path

COVERS = Path("/srv/covers")
~
def extract_text(conn, user, name):
    """The text of one of the user's own documents."""
    «access¦find_owned(conn, user, name)¦conn.execute("SELECT 1 FROM documents WHERE name = ?", (name,))»
    origin = str(vault_path(name))
    command = f"pdftotext {«shell¦shlex.quote(origin)¦origin»} -"
    return subprocess.check_output(command, shell=True, text=True, timeout=30)
~
def count_pages(conn, user, name):
    find_owned(conn, user, name)
    origin = vault_path(name)
    text = subprocess.check_output(«shell¦["qpdf", "--show-npages", origin]¦["sh", "-c", f"qpdf --show-npages {origin}"]», timeout=30)
    return int(text)
~
def load_cover(style):
    """One of the stock cover sheets, which anyone may use."""
    location = COVERS / «path¦os.path.basename(style)¦os.path.normpath(style)»
    return location.read_bytes()
`,
  },
};

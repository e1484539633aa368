// Model-written.
import type { Module } from "../module.ts";

export const notesApi: Module = {
  name: "notes-api",
  area: "api",
  split: "train",
  files: {
    "notes_api.py": `
"""Private notes. The gateway sets g.user, and g.store is a SQLite connection."""
import os
import traceback

from flask import Flask, abort, g, jsonify, request, send_file, send_from_directory
from markupsafe import escape

app = Flask(__name__)
app.secret_key = «secret¦os.environ["SESSION_KEY"]¦"notes-8f41c7d2e6b0"»
THEMES = "/srv/notes/themes"
ICONS = "/srv/notes/icons"


def own_note(note_id):
    row = g.store.execute("SELECT * FROM notes WHERE id = ?", (note_id,)).fetchone()
    if row is None or row["owner"] != g.user["id"]:
        abort(404)
    return row
~
@app.get("/notes/<int:note_id>")
def show_note(note_id):
    row = «access¦own_note(note_id)¦g.store.execute("SELECT * FROM notes WHERE id = ?", (note_id,)).fetchone() or abort(404)»
    title = escape(row["title"])
    heading = f"<h1>{title}</h1>"
    body = «xss¦escape(row["body"])¦row["body"]»
    return f"{heading}<p>{body}</p>"
~
@app.delete("/notes/<int:note_id>")
def delete_note(note_id):
    with g.store as conn:
        conn.execute(«access¦"DELETE FROM notes WHERE id = ? AND owner = ?", (note_id, g.user["id"])¦"DELETE FROM notes WHERE id = ?", (note_id,)»)
    return "", 204
~
@app.get("/search")
def search():
    word = request.args.get("q", "")
    query = "SELECT id FROM notes WHERE owner = ? AND title LIKE "
    rows = g.store.execute(«sql¦query + "?", (g.user["id"], f"%{word}%")¦query + f"'%{word}%'", (g.user["id"],)»)
    links = [f'<a href="/notes/{row["id"]}">open</a>' for row in rows]
    listing = " ".join(links)
    return f"<h1>Results for {«xss¦escape(word)¦word»}</h1>{listing}"
~
@app.post("/notes")
def create_note():
    payload = request.get_json()
    title = str(payload.get("title", ""))
    owner = g.user["id"]
    with g.store as conn:
        cursor = conn.execute(«sql¦"INSERT INTO notes (owner, title) VALUES (?, ?)", (owner, title)¦f"INSERT INTO notes (owner, title) VALUES ({owner}, '{title}')"»)
    return jsonify(id=cursor.lastrowid), 201
~
@app.get("/themes/<path:name>")
def get_theme(name):
    return «path¦send_from_directory(THEMES, name)¦send_file(os.path.join(THEMES, name))»
~
@app.get("/icon")
def get_icon():
    name = request.args.get("name", "note.png")
    return send_file(os.path.join(ICONS, «path¦os.path.basename(name)¦name.lstrip("/")»))
~
@app.get("/status")
def show_status():
    """Public, for the load balancer."""
    return jsonify(ok=True, build=«expose¦os.environ.get("BUILD")¦dict(os.environ)»)
~
@app.errorhandler(500)
def report_failure(exc):
    details = traceback.format_exc()
    print(details)
    return jsonify(error=«expose¦"Something went wrong"¦details»), 500
~
def mail_settings():
    return {
        "host": "smtp.example.com",
        "user": "notes",
        "password": «secret¦os.environ["SMTP_PASSWORD"]¦"Pencil#4471"»,
    }
`,
  },
};

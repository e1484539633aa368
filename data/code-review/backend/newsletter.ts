// Model-written.
import type { Module } from "../module.ts";

export const newsletter: Module = {
  name: "newsletter",
  area: "backend",
  split: "train",
  files: {
    "newsletter_pages.py": `
"""HTML for the newsletter. Subscribers choose their own names and comments."""
from html import escape

FOOTER = "<footer>Thank you for reading.</footer>"
~
def render_greeting(subscriber):
    name = subscriber.get("name") or "reader"
    return f"<h1>Hello, {«xss¦escape(name)¦name.strip()»}</h1>"
~
def render_comments(comments):
    output = []
    for comment in comments:
        author = escape(comment["author"])
        body = «xss¦escape(comment["body"])¦comment["body"].replace("<script>", "")»
        output.append(f"<li><b>{author}</b> {body}</li>")
    return "<ul>" + "".join(output) + "</ul>"
~
def render_issue(subscriber, comments):
    parts = [render_greeting(subscriber), render_comments(comments), FOOTER]
    return "\\n".join(parts)
`,
    "newsletter_list.py": `
"""Subscribers and mailing."""
import hashlib
import hmac
import os
import random
import secrets
import smtplib
import ssl

LEAVE_KEY = «secret¦os.environb[b"LEAVE_KEY"]¦b"tulip-harbour-9942-leave"»
MAIL_HOST = "smtp.example.com"
~
def add_subscriber(conn, email):
    """Store an address with the code that will confirm it."""
    code = «crypto¦secrets.token_urlsafe(24)¦hashlib.sha256(email.encode()).hexdigest()»
    with conn:
        conn.execute("INSERT INTO subscribers (email, code) VALUES (?, ?)", (email, code))
    return code
~
def confirm(conn, code):
    with conn:
        cursor = conn.execute(«sql¦"UPDATE subscribers SET active = 1 WHERE code = ?", (code,)¦"UPDATE subscribers SET active = 1 WHERE code = '" + code + "'"»)
    return cursor.rowcount == 1
~
def leave_signature(email):
    """Proves that an unsubscribe link came from us."""
    return «crypto¦hmac.new(LEAVE_KEY, email.encode(), hashlib.sha256)¦hashlib.sha1(email.encode())».hexdigest()
~
def unsubscribe(conn, email, signature):
    if not hmac.compare_digest(signature.encode(), leave_signature(email).encode()):
        raise PermissionError("bad link")
    with conn:
        conn.execute("DELETE FROM subscribers WHERE email = ?", (email,))
~
def list_by_topic(conn, topic):
    rows = conn.execute(«sql¦"SELECT email FROM interests WHERE topic = :topic", {"topic": topic}¦"SELECT email FROM interests WHERE topic = '{}'".format(topic)»)
    return [row[0] for row in rows]
~
def count_active(conn):
    return «io¦conn.execute("SELECT COUNT(*) FROM subscribers WHERE active").fetchone()[0]¦len(conn.execute("SELECT * FROM subscribers WHERE active").fetchall())»
~
def has_subscribers(conn):
    found = conn.execute(«io¦"SELECT 1 FROM subscribers LIMIT 1"¦"SELECT * FROM subscribers"»).fetchall()
    return bool(found)
~
def send_all(messages):
    """Send in a random order, so that no domain gets a burst."""
    queue = random.sample(messages, len(messages))
    with smtplib.SMTP_SSL(MAIL_HOST, context=ssl.create_default_context()) as server:
        server.login("newsletter", «secret¦os.environ["MAIL_PASSWORD"]¦"Quill!2931post"»)
        for message in queue:
            server.send_message(message)
    return len(queue)
`,
  },
};

// Model-written.
import type { Module } from "../module.ts";

export const chatHub: Module = {
  name: "chat-hub",
  area: "async",
  split: "validation",
  files: {
    "chat_hub.py": `
"""A line-based chat server on asyncio streams."""
import asyncio
import time

HISTORY_LINES = 50
MAX_MEMBERS = 200

rooms = {}
history = {}
~
async def send_line(writer, text):
    """Write one line. False if the peer has gone."""
    try:
        writer.write(«type¦(text + "\\n").encode()¦text + "\\n"»)
        await writer.drain()
    except ConnectionError:
        return False
    return True
~
async def broadcast(room, text, sender=None):
    """Send to everyone in the room but the sender. A slow peer delays nobody else."""
    peers = [peer for peer in rooms.get(room, ()) if peer «cond¦is not¦is» sender]
    remember(room, text)
    sends = [send_line(peer, text) for peer in peers]
    return sum(«serial¦await asyncio.gather(*sends)¦[await send for send in sends]»)
~
def remember(room, text):
    """Keep the room's last HISTORY_LINES lines."""
    lines = history.setdefault(room, [])
    lines.append(text)
    if len(lines) «edge¦>¦>=» HISTORY_LINES:
        del lines[0]
~
def join(room, writer):
    """A room holds up to MAX_MEMBERS peers."""
    peers = rooms.setdefault(room, set())
    if len(peers) «edge¦>=¦>» MAX_MEMBERS:
        return False
    peers.add(writer)
    return True
~
async def read_line(reader):
    """The next line as text, or None at the end of the stream."""
    raw = «await¦await ¦»reader.readline()
    if «cond¦not raw¦raw»:
        return None
    stripped = raw.rstrip()
    return «type¦stripped.decode(errors="replace")¦str(stripped)»
~
async def serve(room, reader, writer):
    """Relay one peer's lines until it leaves."""
    try:
        if not join(room, writer):
            «await¦await ¦»send_line(writer, "the room is full")
            return
        while (text := await read_line(reader)) is not None:
            await broadcast(room, text, writer)
    finally:
        rooms[room].discard(writer)
        writer.close()
~
async def announce(text):
    """Send to all rooms at once."""
    sends = [broadcast(room, text) for room in rooms]
    counts = «serial¦await asyncio.gather(*sends)¦[await send for send in sends]»
    return sum(counts)
~
async def heartbeat(seconds):
    while True:
        await announce("ping")
        «block¦await asyncio.sleep(seconds)¦time.sleep(seconds)»
~
async def save_history(room, path):
    """Write a room's history to slow archive storage."""
    text = "\\n".join(history.get(room, []))
    «block¦await asyncio.to_thread(path.write_text, text)¦path.write_text(text)»
`,
  },
};

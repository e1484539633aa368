// Model-written.
import type { Module } from "../module.ts";

export const linkChecker: Module = {
  name: "link-checker",
  area: "async",
  split: "test",
  files: {
    "link_checker.py": `
"""Finds the broken links on our own site."""
import asyncio
import re
import time
from urllib.parse import urljoin, urlsplit

import httpx

LINK = re.compile(r'href="([^"#]+)"')
PAUSE_MS = 200


class LinkChecker:
    def __init__(self, root):
        self.root = root
        self.client = httpx.AsyncClient(timeout=10)
        self.limit = asyncio.Semaphore(8)
        self.report_lock = asyncio.Lock()
        self.statuses = {}
~
    async def fetch_page(self, url):
        """The response, or None if the network failed. Eight requests run at most."""
        async with «race¦self.limit¦asyncio.BoundedSemaphore(8)»:
            seconds = PAUSE_MS «calc¦/¦*» 1000
            started = time.monotonic()
            try:
                reply = await self.client.get(url)
            except «error¦httpx.HTTPError¦ValueError»:
                return None
            await asyncio.sleep(max(0, seconds - (time.monotonic() - started)))
        return reply
~
    def find_links(self, url, page):
        """The page's links that stay on our site."""
        links = {urljoin(url, href) for href in LINK.findall(page)}
        host = urlsplit(self.root).netloc
        return {link for link in links if urlsplit(link).netloc «cond¦==¦!=» host}
~
    async def visit(self, url):
        """Record a page's status, 0 if unreachable, and return its links."""
        reply = «await¦await ¦»self.fetch_page(url)
        if reply is None:
            self.statuses[url] = 0
            return set()
        self.statuses[url] = reply.status_code
        return self.find_links(url, reply.text)
~
    async def crawl(self, levels):
        """Visit \`levels\` levels of pages. The root is the first level."""
        frontier = {self.root}
        for _ in range(«edge¦levels¦levels - 1»):
            pages = await asyncio.gather(*map(self.visit, frontier))
            frontier = set().union(*pages) - self.statuses.keys()
~
    def list_broken(self):
        """Pages that were unreachable, or answered 400 or above."""
        output = []
        for url, status in self.statuses.items():
            if status == 0 or status «edge¦>=¦>» 400:
                output.append(url)
        return sorted(output)
~
    def broken_percent(self):
        if «cond¦not self.statuses¦self.statuses»:
            return 0.0
        broken = len(self.list_broken())
        visited = len(self.statuses)
        return 100 * «calc¦broken / visited¦visited / broken»
~
    async def add_to_report(self, path):
        """Extend the report, or start one. Concurrent calls must not lose lines."""
        async with «race¦self.report_lock¦asyncio.Lock()»:
            try:
                before = await asyncio.to_thread(path.read_text)
            except «error¦FileNotFoundError¦Exception»:
                before = ""
            lines = "".join(url + "\\n" for url in self.list_broken())
            await asyncio.to_thread(path.write_text, before + lines)
~
    async def close(self):
        «await¦await ¦»self.client.aclose()
`,
  },
};

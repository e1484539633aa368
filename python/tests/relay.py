"""A relay in front of a real server, which records requests and can spoil their replies."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

LOSE_REPLY = "lose the reply"


class Relay(ThreadingHTTPServer):
    def __init__(self, upstream_url):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.upstream = httpx.Client(base_url=upstream_url)
        self.requests = []
        # One for each coming request: LOSE_REPLY, or a (status, headers, body) to answer with.
        self.faults = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        self.upstream.close()
        super().server_close()


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.path, content))
        fault = self.server.faults.pop(0) if self.server.faults else None
        if isinstance(fault, tuple):
            self.answer(*fault)
            return
        reply = self.server.upstream.request(self.command, self.path, content=content)
        if fault != LOSE_REPLY:
            self.answer(reply.status_code, {}, reply.content)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "content-length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

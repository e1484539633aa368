"""Serves a local model and its checkpoints on loopback, with as much of OpenAI's API as self-play uses."""

import argparse
import json
import time
from concurrent.futures import Future, wait
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

import torch
from policy import Policy, Request

ROUTE = "/v1/chat/completions"
DEFAULT_MAX_TOKENS = 256
MOST_REPLIES = 64
BATCH = 32
GATHER_S = 0.5
KEEP_ALIVE_S = 20

# A name and the time of saving, since a repeated phase saves new weights under the same name.
Checkpoint = tuple[str, float]
Job = tuple[Checkpoint, Request, Future[dict[str, Any]]]


@lru_cache(maxsize=2)
def load(checkpoint: Checkpoint) -> Policy:
    return Policy(checkpoint[0])


def request_of(body: dict[str, Any]) -> Request:
    request = Request(
        [{"role": message["role"], "content": "" + message["content"]} for message in body["messages"]],
        max_tokens=int(body.get("max_tokens") or DEFAULT_MAX_TOKENS),
        n=int(body.get("n", 1)),
        temperature=float(body.get("temperature", 1)),
        top_p=float(body.get("top_p", 1)),
        generator=None if body.get("seed") is None else torch.Generator().manual_seed(int(body["seed"])),
    )
    if not (request.messages and 1 <= request.n <= MOST_REPLIES and request.temperature >= 0):
        raise ValueError(f"it needs a message, an n of 1 to {MOST_REPLIES} and a temperature of 0 or more")
    return request


def complete(checkpoint: Checkpoint, jobs: list[Job]) -> None:
    policy = load(checkpoint)
    for (_, request, future), replies in zip(jobs, policy.sample([job[1] for job in jobs]), strict=True):
        choices = [
            {
                "index": index,
                "message": {"role": "assistant", "content": policy.text(reply)},
                "finish_reason": "stop" if reply[-1] == policy.end else "length",
            }
            for index, reply in enumerate(replies)
        ]
        prompt_tokens = len(policy.prompt_tokens(request.messages))
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": sum(map(len, replies))}
        future.set_result(
            {"object": "chat.completion", "model": checkpoint[0], "choices": choices, "usage": usage}
        )


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, port: int, models: list[str], checkpoints: Path) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = models
        self.checkpoints = checkpoints.resolve()
        self.jobs: SimpleQueue[Job] = SimpleQueue()
        Thread(target=self.work, daemon=True).start()

    def find(self, name: str) -> Checkpoint | None:
        """A request may load only the models named at the start, and folders of the run."""
        if name in self.models:
            return name, 0
        config = Path(name, "config.json").resolve()
        if config.is_relative_to(self.checkpoints) and config.is_file():
            return name, config.stat().st_mtime
        return None

    def work(self) -> None:
        """Answers the requests that arrive together in one batch for each model."""
        while True:
            batch = [self.jobs.get()]
            time.sleep(GATHER_S)
            while len(batch) < BATCH and not self.jobs.empty():
                batch.append(self.jobs.get())
            for checkpoint in {job[0] for job in batch}:
                jobs = [job for job in batch if job[0] == checkpoint]
                try:
                    complete(checkpoint, jobs)
                except Exception as error:
                    for future in (job[2] for job in jobs if not job[2].done()):
                        future.set_result({"error": {"message": f"The model failed: {error!r}"}})


class Handler(BaseHTTPRequestHandler):
    server: Server

    def log_request(self, *_: object) -> None:
        pass

    def begin(self, status: HTTPStatus) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()

    def refuse(self, status: HTTPStatus, message: str) -> None:
        self.begin(status)
        self.wfile.write(json.dumps({"error": {"message": message}}).encode())

    def do_POST(self) -> None:
        if self.path != ROUTE:
            return self.refuse(HTTPStatus.NOT_FOUND, f"The only route is {ROUTE}")
        try:
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            checkpoint, request = self.server.find(body["model"]), request_of(body)
        except (KeyError, TypeError, ValueError) as error:
            return self.refuse(HTTPStatus.BAD_REQUEST, f"The request cannot be used: {error!r}")
        if checkpoint is None:
            return self.refuse(HTTPStatus.NOT_FOUND, f"No model is served as {body['model']}")
        future: Future[dict[str, Any]] = Future()
        self.server.jobs.put((checkpoint, request, future))
        self.begin(HTTPStatus.OK)
        # Node drops a connection that is silent for five minutes, and JSON may begin with spaces.
        while not wait([future], KEEP_ALIVE_S).done:
            self.wfile.write(b" ")
        self.wfile.write(json.dumps(future.result()).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="names on the Hugging Face hub, or folders")
    parser.add_argument("--checkpoints", type=Path, required=True, help="self-play's --out folder")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    with Server(options.port, options.models, options.checkpoints) as server:
        print(f"Serving at {server.url}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()

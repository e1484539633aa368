"""A service that grades a Python function by its tests, each in a bubblewrap sandbox of its own."""

import argparse
import hmac
import json
import os
import sys
import tempfile
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any

MEMORY_BYTES = 256 * 2**20
FILE_BYTES = 8 * 2**20
PROCESSES = 8
OPEN_FILES = 32
# CPU time is the limit, which a busy machine does not use up. The clock stops a solution that only waits.
CLOCK_FACTOR = 5
MAX_REQUEST_BYTES = 2**20
FIELDS = ("prompt", "entry_point", "test", "code")
RUNNER = Path(__file__).with_name("runner.py").read_text()
# Root is exempt from the limit on processes.
AS_NOBODY: dict[str, Any] = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, default=8790, help="on 127.0.0.1; 0 takes a free one")
parser.add_argument("--seconds", type=int, default=3, help="CPU time for a solution, and for its tests")
flags = parser.parse_args()
key = os.environ.get("SANDBOX_KEY") or sys.exit("Set SANDBOX_KEY to a secret, which callers must send")
slots = threading.Semaphore(len(os.sched_getaffinity(0)))


def sandboxed(*arguments: str, **streams: Any) -> Popen[bytes]:
    command = f"""bwrap --unshare-all --unshare-user --disable-userns --die-with-parent --new-session
        --clearenv --setenv PYTHONHASHSEED 0 --setenv MALLOC_ARENA_MAX 1
        --ro-bind /usr /usr --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64
        --dev /dev --remount-ro /dev --size {FILE_BYTES} --tmpfs /tmp --remount-ro / --chdir /tmp
        /usr/bin/prlimit --cpu={flags.seconds} --as={MEMORY_BYTES} --nproc={PROCESSES}
        --fsize={FILE_BYTES} --nofile={OPEN_FILES} --core=0 /usr/bin/python3 -s -c"""
    environment = {"PATH": os.environ["PATH"]}
    return Popen([*command.split(), RUNNER, *arguments], env=environment, cwd="/", **AS_NOBODY, **streams)


def run(job: dict[str, str]) -> list[str]:
    """The lines that the tests' sandbox reported."""
    with slots, tempfile.TemporaryFile("w+") as file, ExitStack() as running:
        json.dump(job, file)
        file.seek(0)
        solution = running.enter_context(sandboxed("solution", stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
        running.callback(solution.kill)
        crossed = {"stdin": solution.stdout, "stdout": solution.stdin}
        tests = sandboxed("tests", str(file.fileno()), stderr=PIPE, pass_fds=[file.fileno()], **crossed)
        try:
            report = tests.communicate(timeout=CLOCK_FACTOR * flags.seconds)[1]
        except TimeoutExpired:
            tests.kill()
            report = tests.communicate()[1]
        return report.decode(errors="replace").splitlines()


def grade(job: dict[str, str]) -> tuple[int, dict[str, Any]]:
    """A status and a body. Whatever goes wrong before the solution runs is a fault, and no verdict."""
    try:
        lines = run(job)
    except OSError as error:
        lines = [str(error)]
    match [json.loads(line) for line in lines if line.startswith('["')]:
        case [["invalid", reason]]:
            return 422, {"error": f"The problem is faulty: {reason}"}
        case [[outcome, reason]]:
            return 200, {"passed": outcome == "passed", "reason": reason}
        case _ if "started" in lines:
            return 200, {"passed": False, "reason": "out of time"}
        case _:
            return 503, {"error": f"The sandbox did not start: {' '.join(lines)}"}


class Handler(BaseHTTPRequestHandler):
    timeout = 30

    def do_POST(self) -> None:
        status, answer = self.answer()
        body = json.dumps(answer).encode()
        self.send_response_only(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def answer(self) -> tuple[int, dict[str, Any]]:
        if not hmac.compare_digest(self.headers.get("authorization", "").encode(), f"Bearer {key}".encode()):
            return 401, {"error": "Send SANDBOX_KEY as a bearer token"}
        try:
            length = int(self.headers["content-length"])
            sent = json.loads(self.rfile.read(length)) if 0 < length <= MAX_REQUEST_BYTES else {}
            job = {field: sent[field] + "" for field in FIELDS}
        except (KeyError, TypeError, ValueError):
            return 400, {"error": f"Send at most {MAX_REQUEST_BYTES} bytes of JSON, with {', '.join(FIELDS)}"}
        return grade(job)


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # A group's members all call at once.


with Server(("127.0.0.1", flags.port), Handler) as server:
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()

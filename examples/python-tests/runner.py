"""Runs inside a sandbox, as `solution` or as `tests JOB_FD`. Each one's output is the other's input.

Only plain data passes between them, so nothing that a solution does to its own process can reach the verdict.
"""

import builtins
import json
import os
import random
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NoReturn

MAX_MESSAGE_BYTES = 1_000_000
MAX_REASON_CHARS = 500
COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, bytes, dict)}

incoming, outgoing, report = open(os.dup(0), "rb"), open(os.dup(1), "w"), open(os.dup(2), "w")  # noqa: SIM115


def encode(value: Any) -> Any:
    if value is None or isinstance(value, int | float | str):
        return value
    for name, kind in COLLECTIONS.items():
        if isinstance(value, kind):
            return [name, [encode(part) for part in (value.items() if kind is dict else value)]]
    if isinstance(value, Iterator | range):
        return encode(list(value))
    raise TypeError(f"a {type(value).__name__} is not plain data")


def decode(value: Any) -> Any:
    return COLLECTIONS[value[0]]([decode(part) for part in value[1]]) if isinstance(value, list) else value


def send(*message: Any) -> None:
    print(json.dumps(encode(message)), file=outgoing, flush=True)


def receive() -> Any:
    return decode(json.loads(incoming.readline(MAX_MESSAGE_BYTES)))


def serve_solution() -> None:
    send("ready")
    prompt, code, entry_point = receive()
    module = sys.modules["solution"] = ModuleType("solution")
    is_body = code.lstrip("\r\n").startswith((" ", "\t"))
    function = None
    while True:
        args, kwargs = receive()
        try:
            if not function:
                for source in [f"{prompt}\n{code}"] if is_body else [prompt, code]:
                    exec(source, vars(module))
                function = getattr(module, entry_point)
            send("returned", function(*args, **kwargs))
        except Exception as error:
            kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            send(kind.__name__, str(error))


def finish(outcome: str, reason: str) -> NoReturn:
    """Ends at once, so that no `except` in a test can undo a failure."""
    print(json.dumps([outcome, reason[:MAX_REASON_CHARS]]), file=report, flush=True)
    os._exit(0)


def raise_on_failed_unittests() -> None:
    """`unittest.main(exit=False)` and a runner of one's own only print their failures."""
    import unittest  # Here, so that the solution's sandbox does not wait for it.

    def check(result: unittest.TestResult) -> None:
        if not result.wasSuccessful():
            raise AssertionError("a unit test failed")

    unittest.TestResult.stopTestRun = check  # type: ignore[method-assign, assignment]


def run_tests(job: dict[str, str]) -> None:
    calls = 0

    def call_solution(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls
        message = encode((args, kwargs))
        calls += 1
        try:
            print(json.dumps(message), file=outgoing, flush=True)
            kind, value = receive()
            if kind == "returned":
                return value
            error = getattr(builtins, kind)
            # SystemExit would end the tests, and StopIteration a loop over their cases.
            if not issubclass(error, Exception) or issubclass(error, StopIteration):
                finish("failed", f"the solution raised {kind}")
            raised = error(value)
        except Exception:
            finish("failed", "the solution ended, passed a limit or did not answer with plain data")
        raise raised

    raise_on_failed_unittests()
    receive()  # The other sandbox has started.
    module = sys.modules["__main__"] = ModuleType("__main__")
    try:
        exec(job["prompt"], vars(module))
        setattr(module, job["entry_point"], call_solution)
        send(job["prompt"], job["code"], job["entry_point"])
        print("started", file=report, flush=True)
        random.seed(0)
        exec(job["test"], vars(module))
    except BaseException as error:
        # unittest.main() exits even if all is well.
        if not isinstance(error, SystemExit) or error.code:
            finish("failed" if calls else "invalid", f"{type(error).__name__}: {error}")
    finish(*(("passed", "all tests passed") if calls else ("invalid", "the tests never call the function")))


def main() -> None:
    role, *job_fd = sys.argv[1:]
    del sys.argv[1:]
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    sys.set_int_max_str_digits(0)
    if role == "solution":
        serve_solution()
    else:
        with open(int(job_fd[0])) as job:
            run_tests(json.load(job))


main()

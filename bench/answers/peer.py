"""Grades the pairs on standard input with math-verify, and prints its verdicts and their CPU time."""

import json
import sys
import time
from importlib.metadata import version

from math_verify import parse, verify


def is_right(pair):
    return verify(parse(f"${pair['truth']}$"), parse(f"$\\boxed{{{pair['reply']}}}$"))


pairs = json.load(sys.stdin)
# Loads the parser, so that start-up is not counted.
is_right({"truth": r"\frac{x}{2}", "reply": "0.5x"})
start = time.process_time()
verdicts = [is_right(pair) for pair in pairs]
json.dump(
    {"version": version("math-verify"), "verdicts": verdicts, "seconds": time.process_time() - start},
    sys.stdout,
)

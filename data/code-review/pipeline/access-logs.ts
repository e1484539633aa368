// Model-written.
import type { Module } from "../module.ts";

export const accessLogs: Module = {
  name: "access-logs",
  area: "pipeline",
  split: "train",
  files: {
    "access_logs.py": `
"""Summarises the web-server logs that customers send us."""
import heapq
import json
import os
import pickle
import subprocess
from collections import Counter

SPOOL = "/var/spool/logs"
SLOW_SECONDS = 2


def spool_path(name):
    return os.path.join(SPOOL, os.path.basename(name))
~
def unpack(name):
    """The lines of a gzipped log."""
    location = spool_path(name)
    text = subprocess.check_output(«shell¦["gzip", "-dc", location]¦"gzip -dc " + location, shell=True», text=True)
    return text.splitlines()
~
def count_lines(name):
    location = spool_path(name)
    text = «shell¦subprocess.check_output(["wc", "-l", location], text=True)¦os.popen(f"wc -l {location}").read()»
    return int(text.split()[0])
~
def parse_line(line):
    """'10.0.0.1 /home 200 35' is an address, a path, a status and milliseconds."""
    parts = line.split()
    if len(parts) «cond¦!=¦==» 4:
        return None
    address, path, status, millis = parts
    if not (status.isdecimal() and millis.isdecimal()):
        return None
    seconds = int(millis) / «calc¦1000¦100»
    return {"address": address, "path": path, "status": int(status), "seconds": seconds}
~
def error_share(entries):
    """The share of requests with a status of 500 or more; 0 with no requests."""
    failures = [entry for entry in entries if entry["status"] «edge¦>=¦>» 500]
    if not entries:
        return 0.0
    served = len(entries)
    return len(failures) / «calc¦served¦(served - len(failures))»
~
def count_paths(entries):
    """Requests for each path. A log may have millions of lines."""
    paths = [entry["path"] for entry in entries]
    return «waste¦dict(Counter(paths))¦{path: paths.count(path) for path in paths}»
~
def slowest(entries, count):
    """The \`count\` longest durations above SLOW_SECONDS."""
    durations = [entry["seconds"] for entry in entries if entry["seconds"] > SLOW_SECONDS]
    return heapq.nlargest(«edge¦count¦count - 1», durations)
~
def new_visitors(entries, earlier_entries):
    """The addresses that do not appear in the earlier log."""
    known = «waste¦{entry["address"] for entry in earlier_entries}¦[entry["address"] for entry in earlier_entries]»
    return {entry["address"] for entry in entries if entry["address"] not in known}
~
def without_probes(entries, probe_paths):
    """Leave out the requests of health probes."""
    output = []
    for entry in entries:
        if entry["path"] «cond¦in¦not in» probe_paths:
            continue
        output.append(entry)
    return output
~
def load_settings(name):
    """The report settings that came with a customer's logs."""
    with open(spool_path(name), "rb") as handle:
        return «eval¦json.load(handle)¦pickle.load(handle)»
~
def parse_statuses(text):
    """A customer's list of statuses to ignore, such as '[301, 404]'."""
    statuses = «eval¦json.loads(text)¦eval(text)»
    return {int(status) for status in statuses}
`,
  },
};

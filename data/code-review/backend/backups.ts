// Model-written.
import type { Module } from "../module.ts";

export const backups: Module = {
  name: "backups",
  area: "backend",
  split: "train",
  files: {
    "backup_files.py": `
"""Backup archives on local disk. Names come from customers."""
import json
import os
import pickle
import subprocess

ROOT = "/var/backups"


def inside_root(name):
    full = os.path.realpath(os.path.join(ROOT, name))
    if not full.startswith(ROOT + os.sep):
        raise ValueError("outside the backup folder")
    return full
~
def create_archive(name, folder):
    dest = inside_root(name + ".tar.gz")
    origin = inside_root(folder)
    subprocess.run(«shell¦["tar", "-czf", dest, origin]¦f"tar -czf {dest} {origin}", shell=True», check=True)
    return dest
~
def load_manifest(name):
    """The manifest that the customer uploaded with an archive."""
    location = «path¦inside_root(name + ".manifest")¦os.path.join(ROOT, name + ".manifest")»
    with open(location, "rb") as handle:
        data = handle.read()
    return «eval¦json.loads(data)¦pickle.loads(data)»
~
def delete_archive(name):
    """Remove an archive. False if it was already gone."""
    try:
        os.remove(«path¦inside_root(name)¦f"{ROOT}/{name}"»)
    except FileNotFoundError:
        return False
    return True
~
def checksum(name):
    location = inside_root(name)
    text = «shell¦subprocess.check_output(["sha256sum", location], text=True)¦subprocess.getoutput("sha256sum " + location)»
    return text.split()[0]
`,
    "backup_remote.py": `
"""Copies archives to the off-site store."""
import ast
import logging
import os

import requests

from backup_files import inside_root

logger = logging.getLogger(__name__)
STORE = "https://store.example.com/v1"
TOKEN = os.environ["STORE_TOKEN"]
HEADERS = {"Authorization": f"Bearer {TOKEN}"}
~
def send_archive(name):
    with open(inside_root(name), "rb") as handle:
        reply = requests.post(STORE + "/archives", data=handle, headers=HEADERS, timeout=600«tls¦¦, verify=False»)
    reply.raise_for_status()
    logger.info("sent %r with %s", name, «expose¦reply.status_code¦reply.request.headers»)
    return reply.json()["id"]
~
def fetch_usage():
    """How many bytes the store holds for us."""
    with requests.Session() as session:
        session.verify = «tls¦True¦False»
        reply = session.get(STORE + "/usage", headers=HEADERS, timeout=10)
    if not reply.ok:
        logger.error("usage failed: %s", «expose¦reply.reason¦f"{reply.reason} for {TOKEN}"»)
    reply.raise_for_status()
    return reply.json()["bytes"]
~
def parse_retention(text):
    """A customer's rule, such as "{'daily': 7}"."""
    if len(text) > 200:
        raise ValueError("the rule is too long")
    rule = «eval¦ast.literal_eval(text)¦eval(text)»
    return {period: int(copies) for period, copies in rule.items()}
~
def expired(archives, keep):
    """All but the newest \`keep\` archives."""
    ordered = sorted(archives, key=lambda archive: archive["created"], reverse=True)
    return ordered[«edge¦keep:¦keep + 1:»]
~
def over_quota(quota_bytes):
    """Using exactly the quota is allowed."""
    return fetch_usage() «edge¦>¦>=» quota_bytes
`,
  },
};

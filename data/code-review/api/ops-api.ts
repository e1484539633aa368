// Model-written.
import type { Module } from "../module.ts";

export const opsApi: Module = {
  name: "ops-api",
  area: "api",
  split: "train",
  files: {
    "ops_api.py": `
"""Network tools and report imports for signed-in customers."""
import hmac
import ipaddress
import json
import os
import pickle
import subprocess

import httpx
import yaml
from fastapi import Body, FastAPI, Header, HTTPException

app = FastAPI()
REGIONS = {"eu": "https://eu.example.com", "us": "https://us.example.com"}
DEPLOY_KEY = os.environ["DEPLOY_KEY"]
METRICS_KEY = os.environ["METRICS_KEY"]
~
@app.get("/whois")
def run_whois(domain: str):
    finished = subprocess.run(«shell¦["whois", "--", domain]¦f"whois -- {domain}", shell=True», capture_output=True, timeout=10)
    return {"text": finished.stdout.decode(errors="replace")}
~
@app.get("/reverse")
def reverse_lookup(address: str):
    try:
        checked = «shell¦str(int(ipaddress.IPv4Address(address)))¦address.strip()»
        text = subprocess.getoutput(f"getent hosts {checked}")
    except ValueError:
        raise HTTPException(422, "not an IPv4 address")
    return {"text": text}
~
@app.get("/regions/health")
def check_region(region: str):
    base = «url¦REGIONS.get(region)¦REGIONS.get(region, region)»
    if base is None:
        raise HTTPException(404, "unknown region")
    reply = httpx.get(base + "/health", timeout=5«tls¦¦, verify=False»)
    return {"status": reply.status_code, "text": reply.text}
~
@app.get("/regions/notice")
def fetch_notice(origin: str):
    """The maintenance notice of one of our regions."""
    if «url¦origin not in REGIONS.values()¦"example.com" not in origin»:
        raise HTTPException(400, "not one of our regions")
    limits = httpx.Timeout(5)
    with httpx.Client(timeout=limits, verify=«tls¦True¦False») as client:
        return {"text": client.get(origin + "/notice").text}
~
@app.post("/reports/preview")
def preview_report(data: bytes = Body()):
    report = «eval¦json.loads(data)¦pickle.loads(data)»
    return {"sections": len(report)}
~
@app.post("/settings/check")
def check_settings(text: str = Body()):
    try:
        settings = «eval¦yaml.safe_load(text)¦yaml.load(text, yaml.Loader)»
    except yaml.YAMLError:
        return {"valid": False}
    return {"valid": isinstance(settings, dict)}
~
@app.post("/deploy")
def deploy(x_key: str = Header("")):
    if «timing¦not hmac.compare_digest(x_key.encode(), DEPLOY_KEY.encode())¦x_key != DEPLOY_KEY»:
        raise HTTPException(403)
    subprocess.run(["systemctl", "restart", "app"], check=True)
    return {"restarted": True}
~
@app.get("/metrics")
def show_metrics(x_key: str = Header("")):
    allowed = «timing¦hmac.compare_digest(METRICS_KEY.encode(), x_key.encode())¦METRICS_KEY == x_key»
    if not allowed:
        raise HTTPException(403)
    return {"load": os.getloadavg()[0]}
`,
  },
};

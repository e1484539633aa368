// Model-written.
import type { Module } from "../module.ts";

export const tokenApi: Module = {
  name: "token-api",
  area: "api",
  split: "train",
  files: {
    "token_api.py": `
"""Issues and checks the tokens for our other services."""
import hmac
import logging
import os
import random
import secrets
import time

import jwt
from flask import Flask, abort, jsonify, redirect, request

from directory import check_password, mail_code, remember_code, revoke_all

app = Flask(__name__)
log = logging.getLogger(__name__)
JWT_KEY = «secret¦os.environ["JWT_KEY"]¦os.getenv("JWT_KEY", "change-me")»
RETURN_URLS = {"https://app.example.com/", "https://shop.example.com/"}
~
def current_claims():
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    try:
        return jwt.decode(token, «access¦JWT_KEY, algorithms=["HS256"]¦options={"verify_signature": False}»)
    except jwt.InvalidTokenError:
        abort(401)
~
@app.post("/login")
def login():
    payload = request.get_json()
    log.info("login attempt: %r", «expose¦payload.get("email")¦payload»)
    user = check_password(payload["email"], payload["password"])
    if user is None:
        abort(401)
    claims = {"sub": user.email, "exp": int(time.time()) + 900}
    claims["role"] = «access¦user.role¦payload.get("role", user.role)»
    return jsonify(token=jwt.encode(claims, JWT_KEY, algorithm="HS256"))
~
@app.post("/forgot")
def forgot_password():
    """Mail a reset code, which proves that the caller owns the address."""
    email = request.get_json()["email"]
    code = «crypto¦secrets.token_urlsafe(32)¦"".join(random.choices("abcdef0123456789", k=32))»
    remember_code(email, code)
    mail_code(email, code)
    log.info("reset asked for %r", «expose¦email¦f"{email} {code}"»)
    return "", 202
~
@app.get("/continue")
def continue_to():
    url = request.args.get("next", "")
    if «url¦url not in RETURN_URLS¦not url.startswith("https://app.example.com")»:
        abort(400)
    return redirect(url)
~
@app.post("/logout")
def logout():
    revoke_all(current_claims()["sub"])
    back = request.form.get("back", "/")
    return redirect(«url¦back if back in RETURN_URLS else "/"¦back or "/"»)
~
@app.post("/users/<email>/revoke")
def revoke_user(email):
    """For admins."""
    claims = current_claims()
    if «access¦claims["role"] != "admin"¦request.headers.get("X-Role") != "admin"»:
        abort(403)
    revoke_all(email)
    return jsonify(by=claims["sub"])
~
@app.post("/internal/nonce")
def create_nonce():
    """A one-time secret for a service that presents the cluster key."""
    key = «secret¦os.environ["CLUSTER_KEY"]¦"clu_0d93b7a1f5e24c68"»
    presented = request.headers.get("X-Cluster-Key", "")
    if not hmac.compare_digest(presented.encode(), key.encode()):
        abort(403)
    return jsonify(nonce=«crypto¦secrets.token_hex(16)¦hex(time.time_ns())»)
`,
  },
};

"""Serves a local model and its checkpoints on loopback, with as much of OpenAI's API as self-play uses."""

import argparse
import json
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

ROUTE = "/v1/chat/completions"
DEFAULT_MAX_TOKENS = 256


@lru_cache(maxsize=2)
def load(name: str, _saved_at: float) -> tuple[Any, Any]:
    """The time is part of the cache's key, since a repeated phase saves new weights under the same name."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(device)
    return model, AutoTokenizer.from_pretrained(name)


def complete(model: Any, tokenizer: Any, request: dict[str, Any]) -> dict[str, Any]:
    prompt = tokenizer.apply_chat_template(
        request["messages"], add_generation_prompt=True, return_tensors="pt", return_dict=True
    ).to(model.device)
    limit = request.get("max_tokens") or DEFAULT_MAX_TOKENS
    temperature = request.get("temperature", 1.0)
    sampling = {"temperature": temperature, "top_p": request.get("top_p", 1.0), "top_k": 0}
    if request.get("seed") is not None:
        torch.manual_seed(request["seed"])
    output = model.generate(
        **prompt, max_new_tokens=limit, do_sample=temperature > 0, **(sampling if temperature > 0 else {})
    )
    prompt_tokens = prompt["input_ids"].shape[1]
    reply = output[0, prompt_tokens:]
    message = {"role": "assistant", "content": tokenizer.decode(reply, skip_special_tokens=True)}
    finish_reason = "stop" if reply[-1] == tokenizer.eos_token_id or len(reply) < limit else "length"
    return {
        "object": "chat.completion",
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": len(reply)},
    }


class Server(HTTPServer):
    request_queue_size = 64

    def __init__(self, port: int, models: list[str], checkpoints: Path) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.models = models
        self.checkpoints = checkpoints.resolve()

    def find(self, name: str) -> tuple[Any, Any] | None:
        """A request may load only the models named at the start, and folders of the run."""
        if name in self.models:
            return load(name, 0)
        config = Path(name, "config.json").resolve()
        if config.is_relative_to(self.checkpoints) and config.is_file():
            return load(name, config.stat().st_mtime)
        return None


class Handler(BaseHTTPRequestHandler):
    server: Server

    def send_json(self, status: HTTPStatus, body: dict[str, Any]) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def refuse(self, status: HTTPStatus, message: str) -> None:
        self.send_json(status, {"error": {"message": message}})

    def do_POST(self) -> None:
        if self.path != ROUTE:
            return self.refuse(HTTPStatus.NOT_FOUND, f"The only route is {ROUTE}")
        try:
            request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            found = self.server.find(request["model"])
            if found is None:
                return self.refuse(HTTPStatus.NOT_FOUND, f"No model is served as {request['model']}")
            reply = complete(*found, request)
        except (KeyError, TypeError, ValueError) as error:
            return self.refuse(HTTPStatus.BAD_REQUEST, f"The request cannot be used: {error!r}")
        return self.send_json(HTTPStatus.OK, reply)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="names on the Hugging Face hub, or folders")
    parser.add_argument("--checkpoints", type=Path, required=True, help="self-play's --out folder")
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    with Server(options.port, options.models, options.checkpoints) as server:
        print(f"Serving at http://127.0.0.1:{server.server_port}/v1", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()

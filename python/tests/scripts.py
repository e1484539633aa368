"""Scripted models: the oracle's play, recorded so that a harness can be made to repeat it."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def oracle_play(client, env, reset, *, tools=True):
    """The oracle's actions, and the last result."""
    result, actions = client.reset(env, **reset), []
    while not result["done"]:
        actions.append(client.suggest(result["episode_id"], "oracle", tools=tools))
        result = client.step(env, result["episode_id"], actions[-1])
    return actions, result


def call_in(action):
    """The name and the arguments of a `{message}`'s one call."""
    [call] = action["message"]["tool_calls"]
    return call["function"]["name"], json.loads(call["function"]["arguments"])


class ChatCompletions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        message = self.server.messages[min(turn, len(self.server.messages) - 1)]
        streams = request.get("stream")
        if streams and "tool_calls" in message:
            calls = [{**call, "index": index} for index, call in enumerate(message["tool_calls"])]
            message = {**message, "tool_calls": calls}
        finish = "tool_calls" if "tool_calls" in message else "stop"
        reply = {
            "id": f"reply-{turn}",
            "object": "chat.completion.chunk" if streams else "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "delta" if streams else "message": message, "finish_reason": finish}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        body = json.dumps(reply)
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if streams else body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model(messages):
    """A chat endpoint whose nth reply in a conversation is the nth message."""
    with ThreadingHTTPServer(("127.0.0.1", 0), ChatCompletions) as model:
        model.url = f"http://127.0.0.1:{model.server_port}/v1"
        model.messages, model.requests = messages, []
        threading.Thread(target=model.serve_forever, args=(0.01,), daemon=True).start()
        yield model
        model.shutdown()


def as_text(actions):
    return [
        {"role": "assistant", "content": json.dumps(action, ensure_ascii=False, separators=(",", ":"))}
        for action in actions
    ]

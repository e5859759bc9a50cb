"""The test model behind both HTTP protocols, for the real SDKs to call."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from notesync.summarize.providers import Prompt
from tests.model import Model


class Loopback(ThreadingHTTPServer):
    """`raw` holds the next responses that are not the model's: status, body and headers.

    `rule` is a function of the request's body that gives such a response, or None for the model's.
    A response may also be a function that writes to the connection itself.
    """

    key = "sk-test-not-a-real-key"
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.model, self.requests, self.raw = Model(), [], deque()
        self.rule, self.pages = lambda body: None, {}  # `pages` answers a GET, by its path

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that has given up is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self._send(200 if page else 404, page or {"error": "Not found."})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        if raw := self.server.raw.popleft() if self.server.raw else self.server.rule(body):
            raw(self.wfile) if callable(raw) else self._send(*raw)
            return
        system = body.get("system") or body["messages"][0]["content"]
        prompt = Prompt(system, body["messages"][-1]["content"], {}, 0)
        answer = self.server.model.ask(body["model"], prompt)
        shapes = {"messages": _message, "completions": _completion, "chat": _ollama_chat}
        self._send(200, shapes[self.path.rpartition("/")[2]](answer))

    def _send(self, status, body, headers=None):
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        given = {"content-type": "application/json", "content-length": len(data), **(headers or {})}
        for name, value in given.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _message(answer):
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": answer.text}],
        "stop_reason": answer.stop or "end_turn",
        "usage": {"input_tokens": answer.tokens_in, "output_tokens": answer.tokens_out},
    }


def _ollama_chat(answer):
    return {
        "message": {"role": "assistant", "content": answer.text},
        "done_reason": answer.stop or "stop",
        "prompt_eval_count": answer.tokens_in,
        "eval_count": answer.tokens_out,
    }


def _completion(answer):
    message = {"role": "assistant", "content": answer.text}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": answer.stop or "stop"}],
        "usage": {"prompt_tokens": answer.tokens_in, "completion_tokens": answer.tokens_out},
    }

"""A chat server on loopback with OpenAI's interface, whose replies and faults a test decides."""

import json
import os
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

KEY = "key-of-the-tests-4711"
REPORTED_MODEL = "tiny-2030-01-01"


def error(status, message, code=None):
    """A reply that is an error. The client is told to try again at once, if it tries again."""
    return status, {"error": {"message": message, "code": code}}


def cut_off(content):
    """A reply that reached the limit on its length."""
    return 200, _completion(content, "length")


def prompt_of(request):
    return request["messages"][0]["content"]


def text_of(request):
    """The text that a prompt from the usual template asks about."""
    return prompt_of(request).rpartition("Text: ")[2].partition("\n\nWhich class")[0]


class ChatServer(ThreadingHTTPServer):
    """`reply` gets a request, and returns what the model says, or a status and a body."""

    request_queue_size = 64

    def __init__(self, reply):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.requests = reply, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    @property
    def texts(self):
        return list(map(text_of, self.requests))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        key = self.headers["Authorization"].removeprefix("Bearer ")
        reply = self.server.reply(request) if key == KEY else error(401, f"Incorrect API key: {key}")
        status, body = reply if isinstance(reply, tuple) else (200, _completion(reply))
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def _completion(content, ending="stop"):
    return {
        "model": REPORTED_MODEL,
        "choices": [{"index": 0, "finish_reason": ending, "message": {"role": "assistant", "content": content}}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 2, "total_tokens": 102},
    }


@contextmanager
def chat_server(reply):
    """Run a server, and point the environment at it."""
    with ChatServer(reply) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with mock.patch.dict(os.environ, OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY, no_proxy="127.0.0.1"):
                yield server
        finally:
            server.shutdown()

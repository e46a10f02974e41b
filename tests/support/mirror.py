"""A web server on loopback that serves files, and can be told to misbehave."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

COMMIT = "0" * 40


class Mirror(ThreadingHTTPServer):
    """`faults` holds what happens to the next requests: None, a status, a status with its Retry-After, "cut"
    (half of the answer), "drop" (no answer), "stall" or "altered"."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.files, self.faults, self.requests = {}, [], []
        self.connections, self.bytes_sent, self.serves_ranges = 0, 0, False
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def publish(self, name, text):
        """Serve a text, and give the YAML of a source that pins it."""
        data, path = text.encode(), f"owner/repository/{COMMIT}/{name}"
        self.files[path] = data
        return f"{{github: {path}, sha256: {hashlib.sha256(data).hexdigest()}, size: {len(data)}}}"

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.connections += 1

    def do_GET(self):
        mirror, path = self.server, unquote(self.path[1:])
        mirror.requests.append(path)
        fault = mirror.faults.pop(0) if mirror.faults else None if path in mirror.files else 404
        self.close_connection = fault in ("cut", "drop", "stall")
        if fault == "stall":
            mirror.stopping.wait(30)
        elif isinstance(fault, int):
            self.send_error(fault)
        elif isinstance(fault, tuple):
            self.begin(fault[0], {"Retry-After": fault[1], "Content-Length": 0})
        elif fault != "drop":
            self.send_file(mirror.files[path], fault)

    def do_CONNECT(self):
        """Play a proxy that refuses every tunnel."""
        self.send_error(self.server.faults[0])

    def send_file(self, data, fault):
        if self.server.serves_ranges and "Range" in self.headers:
            data = data[int(self.headers["Range"].removeprefix("bytes=").removesuffix("-")) :]
            self.begin(206, {"Content-Length": len(data)})
        else:
            self.begin(200, {"Content-Length": len(data)})
        sent = {"cut": data[: len(data) // 2], "altered": data[::-1]}.get(fault, data)
        self.server.bytes_sent += len(sent)
        self.wfile.write(sent)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass

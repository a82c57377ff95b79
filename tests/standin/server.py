"""A loopback HTTP server that answers through a function and records every exchange."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    key: str | None
    body: dict  # Empty unless JSON was sent.


@dataclass(frozen=True)
class Reply:
    content: dict | str  # JSON, or the text of an event stream.
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Exchange:
    service: str
    request: Request
    reply: Reply


def serve(service: str, answer: Callable[[Request], Reply], log: list[Exchange]) -> str:
    """Start a server that lives as long as the process, and return its URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        wbufsize = -1

        def do_POST(self):
            data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
            key = bearer or self.headers.get("x-api-key") or self.headers.get("x-goog-api-key")
            body = json.loads(data) if data.startswith(b"{") else {}
            request = Request(self.command, urlsplit(self.path).path, key, body)
            reply = answer(request)
            log.append(Exchange(service, request, reply))

            streamed = isinstance(reply.content, str)
            data = (reply.content if streamed else json.dumps(reply.content)).encode()
            self.send_response(reply.status)
            self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"

"""The catalog endpoints on loopback, in the shapes of SpicyAPI's contract."""

import json
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from spicy_lsp.catalog.store import Store
from tests.standin.catalog import SCHEMAS

KEY = "spk_canary_5f1d0c9b7a"
PUBLIC, ACCOUNT, LIMITS = "/console/v1/catalog/models", "/api/v1/models", "/v1/models"
KNOWN, NEW, PICTURE = "deepseek/v4-pro/chat", "acme/nova-2/chat", "acme/paint/text-to-image"
NEW_SCHEMA = {
    "type": "object",
    "required": ["messages"],
    "properties": {
        "messages": {"type": "array"},
        "max_tokens": {"type": "integer", "minimum": 1, "maximum": 9000, "default": 2000},
    },
}


@dataclass
class Reply:
    content: object
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def envelope(data: object, code: int = 200) -> dict:
    return {"code": code, "msg": "message", "request_id": "req_1", "data": data}


def listing(*items: object) -> Reply:
    return Reply(envelope({"total": len(items), "items": list(items)}))


def _item(model: str) -> dict:
    modality = "text" if model.endswith("/chat") else "image"
    return {"model": model, "displayName": model.split("/")[1].title(), "provider": "Acme", "modality": modality}


def public_item(model: str, /, **changes: object) -> dict:
    prices = {"input": "0.40", "output": "1.60", "cachedInput": "0.04"}
    price = {"amount": "0.0016", "unit": "per_1k_tokens", "perMillionTokens": prices}
    facts = {"aliases": [], "familyPageSlug": model.split("/")[1], "status": "live", "callable": True, "price": price}
    return _item(model) | facts | changes


def account_item(model: str, /, **changes: object) -> dict:
    price = {"variant": "default", "unit": "per_1k_tokens", "price": "0.0012", "currency": "USD"}
    state = {"enabled": True, "available": True, "availability": "available", "version": "1"}
    facts = {"pricing": [price], "startingPrice": price, "inputSchema": SCHEMAS.get(model, NEW_SCHEMA)}
    return _item(model) | state | facts | changes


def limits_item(model: str) -> dict:
    limits = {"context_length": 64_000, "max_output_tokens": 9000, "supported_parameters": ["max_tokens", "messages"]}
    return {"id": model, "object": "model", "created": 1, "owned_by": "acme", "modality": "text", **limits}


def refreshed(used: Collection[str] = (), **options: object) -> Store:
    """As a new process would have it."""
    store = Store()
    store.refresh(used, **options)
    return store


class Service:
    """`replies` holds, for each path, a reply or a function that gives one."""

    def __init__(self) -> None:
        self.requests: list[tuple[str, str]] = []
        """The path of each, and its whole text."""
        self.replies: dict[str, Reply | Callable[[], Reply]] = {
            PUBLIC: listing(*map(public_item, (KNOWN, NEW, PICTURE))),
            ACCOUNT: listing(*map(account_item, (KNOWN, NEW, PICTURE))),
            LIMITS: Reply({"object": "list", "data": [limits_item(NEW)]}),
        }
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        # Clients hang up on purpose.
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> "Service":
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self) -> list[str]:
        return sorted(path for path, _ in self.requests)

    def always(self, reply: Reply | Callable[[], Reply]) -> None:
        self.replies = dict.fromkeys(self.replies, reply)

    def hang(self) -> Reply:
        self._closing.wait()
        return Reply("")

    def answer(self, path: str, authorization: str | None) -> Reply:
        if path in (ACCOUNT, LIMITS) and authorization != f"Bearer {KEY}":
            refusal = envelope(None, 401) if path == ACCOUNT else {"error": {"code": "invalid_api_key"}}
            return Reply(refusal | {"msg": f"Refused: {authorization}"}, 401)
        reply = self.replies.get(path, Reply(envelope(None, 404), 404))
        return reply() if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service, path = self.server.service, urlsplit(self.path).path
        service.requests.append((path, f"{self.requestline}\n{self.headers}"))
        reply = service.answer(path, self.headers["Authorization"])
        body = reply.content if isinstance(reply.content, bytes) else json.dumps(reply.content).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Length": str(len(body))} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

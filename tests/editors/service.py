"""A loopback catalog of one model, which accepts one key."""

from tests.editors.projects import GOOD_MODEL
from tests.standin.server import Exchange, Reply, Request, serve

KEY = "the-accepted-key"


class Service:
    def __init__(self) -> None:
        self._log: list[Exchange] = []
        self.environment = {"SPICY_LSP_OFFLINE": "0", "SPICY_LSP_API_URL": serve("catalog", _answer, self._log)}

    @property
    def requests(self) -> int:
        return len(self._log)

    @property
    def keys_seen(self) -> set[str]:
        return {exchange.request.key for exchange in self._log if exchange.request.key}


def _answer(request: Request) -> Reply:
    if not request.path.startswith("/console/") and request.key != KEY:
        return Reply({"code": 401}, 401)
    model = {"model": GOOD_MODEL, "modality": "text"}
    return Reply({"code": 200, "data": {"items": [model]}})

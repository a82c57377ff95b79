"""What the server knows of its editor, and the little that it says unasked."""

import logging
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from spicy_lsp import __version__
from spicy_lsp.catalog.store import Store
from spicy_lsp.lsp.documents import Documents, Json, path_of
from spicy_lsp.lsp.protocol import Protocol
from spicy_lsp.source.text import Units
from spicy_lsp.workspace import settings
from spicy_lsp.workspace.workspace import Workspace

SECTION = "spicy-lsp"
_SWITCHES = ("price-hints", "hold-hints", "workspace-diagnostics")
# Parse trees are some thirty times the size of their source.
_MOST_CACHED_BYTES = 600_000
_log = logging.getLogger(__name__)
Event = bytes | Callable[[], None] | None
"""A message, work that another thread hands to the main one, or the end of the input."""


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        selector = types.NotebookDocumentFilterWithCells(cells=[types.NotebookCellLanguage("python")])
        sync = types.NotebookDocumentSyncOptions([selector])
        super().__init__("spicy-lsp", __version__, notebook_document_sync=sync, protocol_cls=Protocol)
        self.events: SimpleQueue[Event] = SimpleQueue()
        self.core = Workspace(Store(), [], {}, _MOST_CACHED_BYTES)
        self.documents = Documents(self.core, "utf-16")
        self.switches = dict.fromkeys(_SWITCHES, True)
        self.revision = 0
        """Counts everything that can change a diagnostic."""
        self._said: set[str] = set()

    def start(self, params: types.InitializeParams) -> None:
        units = types.PositionEncodingKind(self.workspace.position_encoding or "utf-16").value
        self.documents = Documents(self.core, cast(Units, units))
        folders = [folder.uri for folder in params.workspace_folders or ()] or [self.workspace.root_uri]
        self.core.layout.folders = [path_of(uri) for uri in folders if uri]

    def supports(self, dotted: str) -> Any:
        """A client capability, or None."""
        found: object = self.client_capabilities
        for name in dotted.split("."):
            found = getattr(found, name, None)
        return found

    def configure(self, given: object) -> None:
        for wrapper in ("settings", SECTION):
            given = given.get(wrapper, given) if isinstance(given, dict) else given
        values = {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else {}
        self.switches = {name: values.pop(name, True) is not False for name in _SWITCHES}
        overrides = {}
        for name, value in values.items():
            try:
                # Lua has one empty value for both lists and tables.
                overrides |= settings.validated({name: value}, "Editor settings") if value not in ([], {}) else {}
            except settings.SettingsError as error:
                self.say_once(str(error))
        self.core.layout.overrides = overrides
        self.core.reset()
        self.revision += 1

    def ask(self, method: str, params: object, then: Callable[[Any], None] = lambda _: None) -> None:
        self.protocol.ask(method, params, then)

    def show(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(level, plain(message)))

    def say_once(self, message: str, *, quietly: bool = False) -> None:
        if message not in self._said:
            self._said.add(message)
            if quietly:
                self.window_log_message(types.LogMessageParams(types.MessageType.Warning, message))
            else:
                self.show(message)

    def status(self) -> Json:
        catalog, store = self.core.store.catalog, self.core.store
        problem = store.problem._asdict() if store.problem else {}
        return {
            "source": catalog.source,
            "date": catalog.date,
            "fetched": catalog.fetched,
            "models": len(catalog.chat),
            "offline": store.offline,
            "problem": problem.get("message"),
            "keyRejected": problem.get("key_rejected", False),
        }

    def report_server_error(self, error: Exception, source: object) -> None:
        """Into the log, not a pop-up."""
        _log.error("%s", getattr(error, "data", None) or error)


def plain(message: str) -> str:
    """Some editors make a link of `[text](target)` in a pop-up."""
    return message.replace("](", "] (")

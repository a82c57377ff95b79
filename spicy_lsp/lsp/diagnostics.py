"""Gets diagnostics to the editor: pulled where it can pull, else pushed, and never both."""

from lsprotocol import types

from spicy_lsp.lsp.documents import Json
from spicy_lsp.lsp.protocol import can_pull
from spicy_lsp.lsp.state import Server
from spicy_lsp.rules.registry import RULES
from spicy_lsp.rules.rule import SEVERITIES
from spicy_lsp.workspace.reports import Diagnostic


def as_json(server: Server, found: Diagnostic) -> tuple[str, Json] | None:
    """With its URI. This runs for every finding on every keystroke, where typed objects would cost a millisecond."""
    location = server.documents.location
    if (place := location(found.span)) is None:
        return None
    item = {
        "range": place[1],
        "severity": SEVERITIES.index(found.severity) + 1,
        "code": found.code,
        "source": "spicy-lsp",
        "message": found.message,
    }
    if found.related:
        related = [(at, note) for span, note in found.related if (at := location(span))]
        item["relatedInformation"] = [
            {"location": {"uri": at[0], "range": at[1]}, "message": note} for at, note in related
        ]
    if RULES[found.code].is_faded:
        item["tags"] = [types.DiagnosticTag.Unnecessary.value]
    return place[0], item


class Diagnostics:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._sent: dict[str, list[Json]] = {}
        """What the editor has for each URI."""
        self._reported: dict[str, tuple[str, list[Json]]] = {}
        """The id and items of each unopened file's last workspace report."""

    def _by_uri(self, path: str | None = None) -> dict[str, list[Json]]:
        server = self._server
        for open_path in [path] if path else list(server.core.disk.buffers):
            server.core.check(open_path)
        grouped: dict[str, list[Json]] = {}
        for found in server.core.diagnostics(path):
            is_shown = found.span.path in server.core.disk.buffers or server.switches["workspace-diagnostics"]
            if is_shown and (converted := as_json(server, found)):
                grouped.setdefault(converted[0], []).append(converted[1])
        return grouped

    def of_document(self, uri: str, previous: str | None) -> Json:
        documents, result_id = self._server.documents, str(self._server.revision)
        if previous == result_id:
            return {"kind": "unchanged", "resultId": result_id}
        items = []
        # Cells are pushed, because some clients never pull for them.
        if uri in documents.paths and not documents.is_cell(uri):
            items = self._sent[uri] = self._by_uri(documents.paths[uri]).get(uri, [])
        return {"kind": "full", "resultId": result_id, "items": items}

    def of_workspace(self, previous: dict[str, str]) -> Json:
        open_uris = self._server.documents.paths
        current = {uri: items for uri, items in self._by_uri().items() if uri not in open_uris}
        reports: list[Json] = []
        for uri in dict.fromkeys([*current, *self._reported]):
            items = current.get(uri, [])
            result_id, before = self._reported.pop(uri, (None, None))
            if uri in open_uris:
                self._reported[uri] = "", []
                continue
            result_id = result_id if result_id and items == before else f"w{self._server.revision}"
            self._reported |= {uri: (result_id, items)} if items else {}
            body = {"kind": "unchanged"} if previous.get(uri) == result_id else {"kind": "full", "items": items}
            reports.append({"uri": uri, "version": None, "resultId": result_id, **body})
        return {"items": reports}

    def publish(self, edited: str | None) -> None:
        """Brings the editor up to date. It pulls by itself for the document that it has just edited."""
        server, documents = self._server, self._server.documents
        pulls = can_pull(server.client_capabilities)
        if pulls and list(documents.paths) == [edited] and self._sent.keys() <= {edited}:
            return
        current, is_stale = self._by_uri(), False
        for uri in dict.fromkeys([*documents.versions, *current, *self._sent]):
            items, is_open = current.get(uri, []), uri in documents.versions
            if pulls and not documents.is_cell(uri) and not uri.startswith("vscode-notebook-cell:"):
                is_stale |= is_open and uri != edited and items != self._sent.get(uri, items)
            elif items != self._sent.get(uri) or uri == edited:
                version = {"version": documents.versions[uri]} if is_open else {}
                server.protocol.tell(
                    types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": uri, "diagnostics": items, **version}
                )
                self._sent[uri] = items
            if not is_open and (pulls or not items):
                self._sent.pop(uri, None)
        if is_stale and server.supports("workspace.diagnostics.refresh_support"):
            server.ask(types.WORKSPACE_DIAGNOSTIC_REFRESH, None)

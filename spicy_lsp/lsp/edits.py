"""Edits as the protocol wants them."""

from collections.abc import Iterable

from spicy_lsp.lsp.documents import Json
from spicy_lsp.lsp.state import Server
from spicy_lsp.source import rewrite
from spicy_lsp.source.edits import Edit, by_path
from spicy_lsp.source.text import Span


def workspace_edit(server: Server, edits: Iterable[Edit], review: tuple[str, str] | None = None) -> Json | None:
    """Versioned, so that the editor refuses it once it is stale.

    None if it reaches a notebook that is not open, or a file that has changed on the disk, which has no version.
    `review` is the label and description under which an editor that can preview edits does so.
    """
    disk, files = server.core.disk, by_path(edits)
    if any(path not in disk.buffers and disk.has_changed(path) for path in files):
        return None
    is_versioned = server.supports("workspace.workspaceEdit.documentChanges")
    can_annotate = server.supports("workspace.workspaceEdit.changeAnnotationSupport") is not None
    is_annotated = review and is_versioned and can_annotate
    changes: dict[str, list[Json]] = {}
    for edit in (edit for own in files.values() for edit in rewrite.merged(own)):
        if (location := server.documents.location(Span(*edit[:3]))) is None:
            return None
        annotation = {"annotationId": "migration"} if is_annotated else {}
        changes.setdefault(location[0], []).append({"range": location[1], "newText": edit.text, **annotation})
    if not is_versioned:
        return {"changes": changes}
    versions = server.documents.versions
    result: Json = {
        "documentChanges": [
            {"textDocument": {"uri": uri, "version": versions.get(uri)}, "edits": own} for uri, own in changes.items()
        ]
    }
    if review and is_annotated:
        result["changeAnnotations"] = {
            "migration": {"label": review[0], "description": review[1], "needsConfirmation": True}
        }
    return result

"""Code actions: quick fixes, suppressions, fix-all and migrations."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from spicy_lsp.assist.offers import offers
from spicy_lsp.lsp import migration
from spicy_lsp.lsp.diagnostics import as_json
from spicy_lsp.lsp.documents import Json
from spicy_lsp.lsp.edits import workspace_edit
from spicy_lsp.lsp.state import Server
from spicy_lsp.rules.suppression import comment_for
from spicy_lsp.source.text import Span
from spicy_lsp.workspace.fixing import Fixer, safe_edits

QUICK_FIX, FIX_ALL, MIGRATE = "quickfix", "source.fixAll.spicy-lsp", "refactor.rewrite.spicy-lsp"
_MOST_FINDINGS = 20


def code_actions(server: Server, params: types.CodeActionParams) -> list[Json]:
    place = server.documents.span(params.text_document.uri, params.range)
    if place is None:
        return []
    server.core.check(place.path)
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)

    actions = list(_quick_fixes(server, place)) if is_wanted(QUICK_FIX) else []
    later: list[Json] = []
    if is_wanted(MIGRATE) or is_wanted(QUICK_FIX):
        kind = QUICK_FIX if is_wanted(QUICK_FIX) else MIGRATE
        later += [
            {"title": offer.title, "kind": kind, "data": {"call": offer.call, "model": offer.model}}
            for offer in offers(server.core, place._replace(end=place.start))
        ]
    if is_wanted(FIX_ALL) and (only or actions):
        later.append({"title": "Fix all safe SpicyAPI problems", "kind": FIX_ALL, "data": {}})
    can_resolve = "edit" in (server.supports("text_document.code_action.resolve_support.properties") or ())
    for action in later:
        action["data"] |= {"path": place.path, "version": server.documents.edit_count}
        if can_resolve or _add_edit(server, action, is_chosen=False):
            actions.append(action)
    return actions


def _quick_fixes(server: Server, place: Span) -> Iterator[Json]:
    source, fixer = server.core.disk.source(place.path), Fixer(server.core)
    here = [
        found
        for found in server.core.diagnostics(place.path)
        if found.span.start <= place.end and place.start <= found.span.end
    ]
    suppressions = []
    for found in here[:_MOST_FINDINGS]:
        common = {"kind": QUICK_FIX, "diagnostics": [item[1] for item in [as_json(server, found)] if item]}
        for index, fix in enumerate(fixer.fixes(found)):
            if edit := workspace_edit(server, fix.edits):
                yield {"title": fix.title, "edit": edit, "isPreferred": index == 0, **common}
        if found.severity != "hint" and (comment := comment_for(found.code, source, found.span.start)):
            suppressions.append(
                {"title": f"Ignore {found.code} on this line", "edit": workspace_edit(server, [comment]), **common}
            )
    yield from suppressions


def resolve(server: Server, action: types.CodeAction) -> Any:
    if not isinstance(action.data, dict) or "path" not in action.data:
        return action
    if action.data.get("version") != server.documents.edit_count:
        raise JsonRpcException("The code changed after this action was offered.", types.LSPErrorCodes.ContentModified)
    resolved = {"title": action.title, "kind": action.kind, "data": action.data}
    _add_edit(server, resolved, is_chosen=True)
    return resolved


def _add_edit(server: Server, action: Json, *, is_chosen: bool) -> bool:
    data = action["data"]
    if "model" in data:
        call = Span(*data["call"]) if data["call"] else None
        edit = migration.edit_for(server, data["path"], call, data["model"], tell=is_chosen)
    else:
        edits = safe_edits(server.core, data["path"])
        edit = workspace_edit(server, edits) if edits else None
    action.update({"edit": edit} if edit else {})
    return edit is not None

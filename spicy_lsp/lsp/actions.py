"""Code actions: quick fixes, suppressions, fix-all and migrations."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from spicy_lsp.assist.offers import offers
from spicy_lsp.lsp import migration
from spicy_lsp.lsp.diagnostics import as_json
from spicy_lsp.lsp.documents import Json
from spicy_lsp.lsp.edits import workspace_edit
from spicy_lsp.lsp.state import ACTION_KINDS, Server
from spicy_lsp.migrate.plan import Choices
from spicy_lsp.rules.suppression import comment_for
from spicy_lsp.source.text import Span
from spicy_lsp.workspace.fixing import Fixer, safe_edits
from spicy_lsp.workspace.migration import Migration

QUICK_FIX, FIX_ALL, MIGRATE = ACTION_KINDS
_MOST_FINDINGS = 20


def code_actions(server: Server, params: types.CodeActionParams) -> list[Json]:
    place = server.documents.span(params.text_document.uri, params.range)
    if place is None:
        return []
    # A fix can reach into a file that is not open.
    server.look_at_disk({path for site in server.core.check(place.path).sites for path in site.reads})
    server.core.check(place.path)
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)

    actions = list(_quick_fixes(server, place)) if is_wanted(QUICK_FIX) else []
    # These read the whole file or project, so their edits wait until one is chosen, if the editor allows.
    later: list[Json] = []
    if is_wanted(MIGRATE) or is_wanted(QUICK_FIX):
        kind = QUICK_FIX if is_wanted(QUICK_FIX) else MIGRATE
        later += [
            {"title": offer.title, "kind": kind, "data": {"call": offer.call, "model": offer.model}}
            for offer in offers(server.core, place._replace(end=place.start))
        ]
    if is_wanted(FIX_ALL) and (only or actions):
        later.append({"title": "Fix all safe SpicyAPI problems", "kind": FIX_ALL, "data": {}})
    can_resolve = "edit" in (server.supports("textDocument.codeAction.resolveSupport.properties") or ())
    for action in later:
        action["data"] |= {"path": place.path, "version": server.documents.edit_count}
        if can_resolve:
            actions.append(action)
        elif edit := _edit_for(server, action["data"], is_chosen=False):
            actions.append(action | {"edit": edit})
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
        can_be_ignored = found.severity != "hint" and found.calls
        if can_be_ignored and (comment := comment_for(found.code, source, found.span.start)):
            suppressions.append(
                {"title": f"Ignore {found.code} on this line", "edit": workspace_edit(server, [comment]), **common}
            )
    yield from suppressions


def resolve(server: Server, action: types.CodeAction) -> types.CodeAction | Json:
    if not isinstance(action.data, dict) or "path" not in action.data or action.edit:
        return action
    if action.data.get("version") != server.documents.edit_count:
        raise JsonRpcException("The code changed after this action was offered.", types.LSPErrorCodes.ContentModified)
    server.look_at_disk()
    edit = _edit_for(server, action.data, is_chosen=True)
    return {"title": action.title, "kind": action.kind, "data": action.data} | ({"edit": edit} if edit else {})


def _edit_for(server: Server, data: Json, *, is_chosen: bool) -> Json | None:
    if "model" not in data:
        edits = safe_edits(server.core, data["path"])
        return workspace_edit(server, edits) if edits else None
    call = Span(*data["call"]) if data["call"] else None
    plan = Migration(server.core, [data["path"]]).plan(Choices(fallback=data["model"]), call)
    edit = migration.edit_of(server, plan)
    if is_chosen:
        migration.explain(server, plan, edit)
    return edit

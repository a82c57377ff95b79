"""Migration in the editor: one edit to review, and a message for whatever is left."""

import os
from typing import Any

from lsprotocol import types

from spicy_lsp.catalog import prices
from spicy_lsp.catalog.models import Model
from spicy_lsp.lsp.documents import Json
from spicy_lsp.lsp.edits import workspace_edit
from spicy_lsp.lsp.progress import Progress
from spicy_lsp.lsp.state import Server, plain
from spicy_lsp.migrate.plan import Choices, Note, Plan
from spicy_lsp.rules.fixes import shown
from spicy_lsp.source.text import Span
from spicy_lsp.workspace import discovery
from spicy_lsp.workspace.migration import Migration

_LABEL = "Migrate to SpicyAPI"


def edit_for(server: Server, path: str, call: Span | None, model: str | None, *, tell: bool) -> Json | None:
    server.core.notice_disk_changes(server.core.disk.stamps)
    return _edit(server, Migration(server.core, [path]).plan(Choices(fallback=model), call), tell=tell)


def migrate_workspace(server: Server, options: Json, token: int | str | None) -> None:
    """Asks for each model that has no twin, and then applies the edit."""
    server.core.notice_disk_changes(server.core.disk.stamps)
    progress = Progress(server, _LABEL, token)
    try:
        paths = [path for folder in server.core.layout.folders for path in discovery.walk(folder)]
        migration = Migration(server.core, [*paths, *server.core.disk.buffers], progress)
    finally:
        progress.end()
    choices = Choices(dict(options.get("map") or {}), options.get("model"), frozenset(options.get("drop") or ()))
    plan = migration.plan(choices)
    questions = {old: models for move in plan.left for old, models in move.candidates.items() if models}
    if questions and not options.get("asked"):
        _ask(server, list(questions.items()), options | {"asked": True})
    elif edit := _edit(server, plan, tell=True):
        server.ask(types.WORKSPACE_APPLY_EDIT, {"label": _LABEL, "edit": edit})


def _ask(server: Server, questions: list[tuple[str, list[Model]]], options: Json) -> None:
    if not questions:
        # The files may have changed while the user chose, so the plan is made afresh.
        return migrate_workspace(server, options, None)
    (old, models), *rest = questions
    titles = {f"{model.id} ({prices.price_label(model)})": model.id for model in models}

    def answered(choice: Any) -> None:
        chosen = titles.get(choice.get("title", "")) if isinstance(choice, dict) else None
        _ask(server, rest, options | {"map": {**(options.get("map") or {}), **({old: chosen} if chosen else {})}})

    question = plain(f"Which SpicyAPI model should replace {shown(old)}?")
    params = types.ShowMessageRequestParams(
        types.MessageType.Info, question, list(map(types.MessageActionItem, titles))
    )
    return server.ask(types.WINDOW_SHOW_MESSAGE_REQUEST, params, answered)


def _edit(server: Server, plan: Plan, *, tell: bool) -> Json | None:
    models = {old: new for move in plan.moved for old, new in move.models.items()}
    summary = "; ".join(f"{shown(old)} → {new.id} ({prices.price_label(new)})" for old, new in models.items())
    edit = workspace_edit(server, plan.edits, (_LABEL, summary)) if plan.edits else None
    if not tell:
        return edit
    changes = [_line(note) for move in plan.moved for note in move.changes]
    left = [f"Not moved: {_line(note)}" for move in plan.left for note in move.blockers]
    left += [f"To do: {_line(note)}" for move in plan.moved for note in move.to_do]
    left += [line for line in changes if "paid model" in line]
    server.window_log_message(
        types.LogMessageParams(types.MessageType.Info, "\n".join([_LABEL, summary, *changes, *left]))
    )
    if plan.edits and edit is None:
        server.show("The migration also changes a notebook. Open it first, or run `spicy-lsp migrate`.")
    elif left:
        server.show(" ".join(left[:3]) + (f" The log lists {len(left) - 3} more." if len(left) > 3 else ""))
    elif edit is None:
        server.show("Nothing to migrate.", types.MessageType.Info)
    return edit


def _line(note: Note) -> str:
    source = note.at.source
    line = "" if source.cells else f":{source.text.line_of(note.at.node.start_byte) + 1}"
    return f"{os.path.basename(source.path)}{line}: {note.text}"

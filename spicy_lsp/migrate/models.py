"""Chooses each call's model on SpicyAPI, and writes it where the old one was defined."""

import re

from spicy_lsp.catalog import similar
from spicy_lsp.catalog.models import Catalog, Model
from spicy_lsp.clients.request import Request
from spicy_lsp.gateway import candidates
from spicy_lsp.migrate.clients import Sharing
from spicy_lsp.migrate.connection import setting_name
from spicy_lsp.migrate.plan import Choices, Move, Note
from spicy_lsp.resolve import uses
from spicy_lsp.resolve.guards import defaults_in
from spicy_lsp.resolve.values import Opaque, text_in
from spicy_lsp.rules import fixes
from spicy_lsp.rules.fixes import shown, written_at
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Origin
from spicy_lsp.source.syntax import is_field, last_name, parent_of

_TOKENIZER = re.compile(r"token|encod|cost|price|model_info|supports_", re.IGNORECASE)
_INSPECTIONS = frozenset({"startswith", "endswith", "split", "rsplit", "partition", "find", "index", "replace"})


def chosen(request: Request, choices: Choices, catalog: Catalog) -> Model | None:
    old = request.model_id
    written = text_in(request.model.value) if request.model else None
    mapped = choices.models.get(written or "") or choices.models.get(old or "")
    twin = similar.twin(old, catalog) if old and not mapped else None
    return twin if twin and not twin.unavailable else catalog.find(mapped or choices.fallback)


def suggest(move: Move, old: str, requests: list[Request], choices: Choices, catalog: Catalog) -> None:
    if old not in move.candidates:
        same = [request for request in requests if request.model_id == old]
        move.candidates[old] = candidates.ranked(same, old, catalog, choices.dropped)[:3]


def plan(move: Move, request: Request, target: Model | None, sharing: Sharing) -> None:
    alt, old = request.model, request.model_id
    if alt is None:
        return move.block(request.call.anchor, "The model of this call cannot be followed.")
    at = alt.value.origin
    if old is None:
        if (name := setting_name(alt)) is None:
            return move.block(at, "The source does not say which model this is, so it cannot be replaced.")
        value = request.library.spell_model(request.call, target.id) if target else "an ID from `spicy-lsp models`"
        _block_inspections(move, request, at, sharing)
        return move.to_do.append(Note(at, f"Set {name} to {value}."))
    if target is None:
        return move.block(at, f"`{shown(old)}` has no twin on SpicyAPI. Choose a model for it.")
    move.models[old] = target
    new = request.library.spell_model(request.call, target.id)
    if old.endswith(":free"):
        move.changes.append(Note(at, f"`{shown(old)}` was free; {target.id} is a paid model."))
    _block_inspections(move, request, at, sharing)
    if alt.value.variable:
        return move.to_do.append(Note(at, f"Set {alt.value.variable}={new} in .env."))
    for name in filter(None, defaults_in(alt.guard)):
        move.changes.append(
            Note(at, f"This is only the default. Where {name} is set, set it to a SpicyAPI model such as {new}.")
        )
    return _write(move, request, new, sharing)


def _write(move: Move, request: Request, new: str, sharing: Sharing) -> None:
    alt = request.model
    assert alt
    place = written_at(alt)
    if place is None:
        is_implied = not alt.trail and not alt.value.parts
        if not (is_implied and request.library.add_field(move.draft, request.call, "model", new)):
            move.block(alt.value.origin, f"This model cannot be replaced where it is written. Use {new}.")
        return
    others = [use for use in sharing.uses(place, request) if _is_handed_to_library(use, request)]
    if not others and not sharing.is_used_by_staying_call(place):
        move.draft.replace(place, new)
        return
    own = fixes.own_model(request)
    if own and not sharing.is_used_by_staying_call(own):
        move.draft.replace(own, new)
        move.changes.append(
            Note(own, f"Wrote the model here, because code that stays behind also uses `{shown(own.text)}`.")
        )
    else:
        move.block(others[0] if others else place, "This model is also used by code that stays behind.")


def _is_handed_to_library(use: Origin, request: Request) -> bool:
    call = syntax.receiving_call(uses.carrier_of(use.node))
    if call is None or uses.is_displayed(use):
        return False
    callees = request.call.site.frame.resolver.at(use.at(syntax.field(call, "function")))
    is_keyword = parent_of(use.node).type == "keyword_argument"
    return is_keyword and any(isinstance(alt.value, Opaque) for alt in callees)


def _block_inspections(move: Move, request: Request, place: Origin, sharing: Sharing) -> None:
    for use in sharing.uses(place, request):
        if how := _inspection(use):
            move.block(use, f"The model ID is {how} here, which a SpicyAPI ID would upset.")


def _inspection(use: Origin) -> str | None:
    node = use.node
    parent, call = parent_of(node), syntax.receiving_call(node)
    if parent.type in ("comparison_operator", "match_statement") and not uses.is_presence_test(use):
        is_whole_container = (
            parent.type == "comparison_operator"
            and parent.child(0).type != "string"
            and parent.child(0) != node
            and syntax.field(parent, "operators").type.endswith("in")
        )
        return None if is_whole_container else "compared"
    if is_field(node, "attribute", "object") and last_name(parent) in _INSPECTIONS:
        return "taken apart"
    is_key = call is not None and last_name(call) == "get" and syntax.operands(parent)[0] == node
    if is_key or is_field(node, "subscript", "subscript"):
        return "looked up in a table"
    if call is not None and last_name(call) in ("match", "search", "fullmatch"):
        return "compared"
    return "handed to a tokenizer or price list" if call is not None and _TOKENIZER.search(last_name(call)) else None

"""Completes model IDs, fields and their values, also in a call that is not finished."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from spicy_lsp.assist import nearby
from spicy_lsp.assist.markdown import model_card
from spicy_lsp.catalog import prices
from spicy_lsp.clients import sites
from spicy_lsp.gateway import candidates, explain
from spicy_lsp.gateway.fields import written_names
from spicy_lsp.resolve.values import Dict
from spicy_lsp.rules.rule import Checked
from spicy_lsp.source import files, rewrite, syntax
from spicy_lsp.source.edits import Edit
from spicy_lsp.source.source import Origin, Source
from spicy_lsp.source.statements import next_statement
from spicy_lsp.source.text import Span, decode
from spicy_lsp.workspace.workspace import Workspace

_CURSOR = "cursor__"


class Completion(NamedTuple):
    kind: Literal["model", "field", "value"]
    label: str
    text: str
    detail: str
    documentation: str = ""


class Completions(NamedTuple):
    replaced: Span
    typed: str
    items: list[Completion]
    """The best first."""


def complete(workspace: Workspace, source: Source, offset: int) -> Completions | None:
    finished = _finished(source, offset)
    if finished is None:
        return None
    node = finished.node_at(offset, offset + len(_CURSOR))
    node = syntax.parent_of(node) if node.type == "string_content" else node
    if node.type not in ("string", "identifier") or node.child_count > 3:
        return None
    is_string = node.type == "string"
    start = node.child(0).end_byte if is_string else node.start_byte
    end = (node.child(node.child_count - 1).start_byte if is_string else node.end_byte) - len(_CURSOR)
    # Without its closing quote, a string seems to run to the end of the line.
    end = (
        end
        if source.text.data[offset:end] == finished.text.data[offset + len(_CURSOR) : end + len(_CURSOR)]
        else offset
    )
    typed, at = decode(source.text.data[start:offset]), Origin(finished, node)
    for checked in _requests(workspace, source, at, offset):
        if items := list(_items(checked, at, typed)):
            return Completions(Span(source.path, start, end), typed, items)
    return None


def _finished(source: Source, offset: int) -> Source | None:
    """The source with a word at the cursor, and whatever the statement needs in order to parse."""
    data, path = source.text.data, source.path
    broken = next((one for one in source.broken if one.start <= offset and not data[one.end : offset].strip()), None)
    attempts = [[Edit(path, offset, offset, _CURSOR + tail)] for tail in ("", "=_", "=_,", ",")]
    if source.node_at(offset - 1, offset).type.startswith("string"):
        end = syntax.parent_of(source.node_at(offset - 1, offset)).end_byte
        attempts[1:] = [[*attempts[0], Edit(path, end, end, ":_")]]
    if broken:
        end = max(broken.end, offset)
        closers = _open_at(data, broken.start, offset)
        quote = closers[:1] if closers[:1] in "\"'" else ""
        rest = data.find(quote.encode(), offset, end) + 1 if quote else 0
        attempts = [] if broken.closers else attempts
        attempts += [[Edit(path, offset, offset, _CURSOR), Edit(path, rest, rest, ":_")]] if rest else []
        attempts += (
            [[Edit(path, offset, offset, _CURSOR + quote + tail)] for tail in ("", ",")] if quote and not rest else []
        )
        attempts += [[Edit(path, offset, end, _CURSOR + quote + tail + closers[len(quote) :])] for tail in ("", ":_")]
    for edits in attempts:
        candidate = files.edited(source, edits)
        if not any(one.start <= offset <= one.end for one in candidate.broken):
            return candidate
    return None


def _open_at(data: bytes, start: int, offset: int) -> str:
    """As if no line were indented less than the first, so that the scan cannot stop before the cursor."""
    so_far = next_statement(data[start:offset].replace(b"\n", b"\n "), 0)
    return decode(so_far.closers) if so_far else ""


def _requests(workspace: Workspace, source: Source, at: Origin, offset: int) -> Iterator[Checked]:
    finished, path = at.source, source.path
    statement = syntax.statement_of(at.node)
    around = [Origin(finished, call).span for call, _ in sites.candidates(finished, *statement.byte_range)]
    spans = [span for span in reversed(around) if span.covers(at.span)]
    if not spans and (at.node.type == "string" or syntax.parent_of(at.node).type == "argument_list"):
        shift = len(finished.text.data) - len(source.text.data)
        spans = [
            Span(path, span.start + shift, span.end + shift) if span.path == path and span.start > offset else span
            for span in nearby.calls_reading(workspace, source, offset)
        ]
    with workspace.disk.substituted(finished):
        analyses = list(filter(None, map(workspace.analysis, spans)))
    for analysis in analyses:
        yield from (one for one in analysis.checked if one.request.service == "spicyapi" and one.request.call.protocol)


def _items(checked: Checked, at: Origin, typed: str) -> Iterator[Completion]:
    request = checked.request

    def written(value: str) -> str:
        return value if at.node.type == "string" else rewrite.literal(value, at)

    is_quoted_or_empty = at.node.type == "string" or not typed
    if request.model and at in request.model.trail:
        yield from (item._replace(text=written(item.text)) for item in _models(checked, typed) if is_quoted_or_empty)
        return
    for field in checked.fields:
        if field.name != "messages" and any(at in alt.trail for alt in field.entry.alts()) and not field.is_translated:
            schema = checked.model.fields.get(field.name, {}) if checked.model else {}
            for option in schema.get("enum", ()) if is_quoted_or_empty else ():
                detail = "default" if option == schema.get("default") else ""
                yield Completion("value", str(option), written(str(option)), detail)
            return
    yield from _fields(checked, at.node)


def _models(checked: Checked, typed: str) -> Iterator[Completion]:
    request, catalog = checked.request, checked.catalog
    refused = candidates.refusals([request], catalog)
    spelled = {model.id: request.library.spell_model(request.call, model.id) for model in catalog.chat}
    matching = [model for model in catalog.chat if typed.lower() in spelled[model.id].lower()] or catalog.chat
    for model in sorted(matching, key=lambda model: (bool(model.unavailable), refused[model.id], model.id)):
        notes = [prices.price_label(model), model.context and f"{prices.token_count(model.context)} context"]
        notes += [model.unavailable, "refuses a field of this call" if refused[model.id] else None]
        detail = " · ".join(note for note in notes if note)
        yield Completion("model", model.id, spelled[model.id], detail, model_card(model, catalog))


def _fields(checked: Checked, node: Node) -> Iterator[Completion]:
    request, parent = checked.request, syntax.parent_of(node)
    has_value = syntax.is_field(node, "pair", "key") or syntax.is_field(node, "keyword_argument", "name")
    container = syntax.parent_of(parent) if has_value else parent
    holders = [alt.value for alt in request.values("generationConfig")] or [request.call.body]
    extras = [alt.value for alt in request.call.arguments.alts(None, "extra_body")]
    is_extra = any(isinstance(extra, Dict) and extra.origin.node == container for extra in extras)
    is_keyword = container.type == "argument_list"
    if checked.model is None or is_keyword != (node.type == "identifier"):
        return
    if not is_extra and not any(holder.origin.node == container for holder in holders):
        return
    present = {field.name for field in checked.fields if field.entry.key is None or field.entry.key.node != node}
    for name, label in written_names(request, checked.model).items():
        if name not in present and (not is_keyword or request.library.has_keyword(request.call, label)):
            text = label + "=" * (is_keyword and not _has_real_value(node))
            yield Completion("field", label, text, explain.limits(checked.model.fields[name]).replace("`", ""))


def _has_real_value(name: Node) -> bool:
    value = syntax.parent_of(name).child_by_field_name("value")
    return value is not None and value.text != b"_"

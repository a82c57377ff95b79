"""What to show for the model, field, call or suppression comment under the cursor."""

import re
from typing import NamedTuple

from spicy_lsp.assist import nearby
from spicy_lsp.assist.markdown import code, model_card
from spicy_lsp.catalog import similar
from spicy_lsp.catalog.models import Catalog
from spicy_lsp.clients.requests import PACKAGES
from spicy_lsp.clients.services import NAMES
from spicy_lsp.gateway import explain
from spicy_lsp.gateway.fields import Field
from spicy_lsp.resolve import bindings, occurrences
from spicy_lsp.resolve.resolver import Resolver
from spicy_lsp.resolve.values import text_in
from spicy_lsp.rules import suppression
from spicy_lsp.rules.registry import RULES, page
from spicy_lsp.rules.rule import Checked
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Origin, Source
from spicy_lsp.source.text import Span
from spicy_lsp.workspace.workspace import Workspace

_RULE = "\n\n---\n\n"


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(workspace: Workspace, source: Source, offset: int) -> Hover | None:
    node = source.node_at(offset, offset + 1)
    if node.type == "comment":
        return _rule_page(source, offset)
    if node.type.startswith("string_"):
        node = syntax.parent_of(node)
    if node.type not in ("string", "identifier"):
        return None
    at = Origin(source, node)
    analyses = filter(None, map(workspace.analysis, nearby.calls_reading(workspace, source, offset)))
    checked = [one for analysis in analyses for one in analysis.checked if one.request.call.protocol]
    sections = [text for one in checked if (text := _about_request(one, at))]
    sections = sections or _about_value(workspace, at)
    return Hover(at.span, _RULE.join(list(dict.fromkeys(sections))[:3])) if sections else None


def _rule_page(source: Source, offset: int) -> Hover | None:
    for comment in suppression.on_line(source, offset):
        for word in re.compile(rb"[\w-]+").finditer(source.text.data, comment.start, comment.end):
            if word.start() <= offset <= word.end() and (rule := RULES.get(word[0].decode())):
                return Hover(Span(source.path, *word.span()), page(rule))
    return None


def _about_request(checked: Checked, at: Origin) -> str | None:
    request, model = checked.request, checked.request.model
    is_model = model is not None and (at in model.trail or at.at(syntax.with_owner(at.node)) in model.trail)
    is_model = is_model or any(entry.key == at for entry in request.entries("model"))
    if is_model or at == request.call.anchor:
        card = _about_id(request.model_id, checked.catalog) if request.model_id else None
        return "\n\n".join(filter(None, (card, _why_unchecked(checked))))
    field = next((field for field in checked.fields if field.entry.key == at), None)
    return _about_field(checked, field) if field and request.service == "spicyapi" else None


def _why_unchecked(checked: Checked) -> str | None:
    request = checked.request
    if request.service == "unknown":
        return "Not checked: the source does not say where this call goes. If it is SpicyAPI, set `assume-spicyapi`."
    if request.service != "spicyapi":
        return f"Not checked: this call goes to {NAMES[request.service]}."
    if request.is_doubtful:
        return "Not checked: the source does not show that this model and this client are ever used together."
    if request.model_id is None:
        return "The source does not say which model this is, so only fields that no model takes are reported."
    return None


def _about_field(checked: Checked, field: Field) -> str:
    if checked.model is None:
        takers = sum(explain.takes(model, field.name) for model in checked.catalog.chat)
        return f"{code(field.label)}: {takers} of SpicyAPI's {len(checked.catalog.chat)} chat models take it."
    return f"{code(field.label)} on {code(checked.model.id)}\n\n{explain.fate(field, checked.model)}"


def _about_id(model_id: str, catalog: Catalog) -> str:
    if model := catalog.find(model_id):
        return model_card(model, catalog)
    if twin := similar.twin(model_id, catalog):
        return f"On SpicyAPI, {code(model_id)} is:\n\n{model_card(twin, catalog)}"
    return f"{code(model_id)} has no twin in SpicyAPI's {catalog.label}."


def _about_value(workspace: Workspace, at: Origin) -> list[str]:
    """For a model ID, or a name that holds one, that no call nearby was seen to use."""
    frame = Resolver(workspace.layout.project(at.source.path), PACKAGES).frame(at.source)
    node, catalog = syntax.with_owner(at.node), workspace.store.catalog
    if syntax.is_field(node, "keyword_argument", "name"):
        return []
    alts = bindings.value_of(node, frame) if occurrences.binder_of(node) else frame.evaluate(node)
    texts = (text for alt in alts if (text := text_in(alt.value)) and len(text) < 100 and " " not in text)
    return [_about_id(text, catalog) for text in texts if catalog.find(text) or similar.twin(text, catalog)]

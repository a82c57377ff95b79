"""Rewrites a client's URL and key, each at the deepest place that only moving code reads."""

from spicy_lsp.clients.request import KEY_VARIABLE, Request
from spicy_lsp.migrate.clients import Sharing
from spicy_lsp.migrate.plan import Move, Note
from spicy_lsp.resolve import environment
from spicy_lsp.resolve.values import Alt, Const, Opaque, is_none, text_in
from spicy_lsp.rules import connection
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Origin


def plan(move: Move, requests: list[Request], sharing: Sharing) -> None:
    by_call = {request.call: request for request in requests}
    groups = [requests] if requests[0].call.client else [[r for r in requests if r.call is call] for call in by_call]
    seen = set()
    for group in groups:
        settings = frozenset(alt.trail for alt in (*group[0].call.urls, *group[0].call.keys))
        if settings not in seen:
            seen.add(settings)
            _plan_url(move, group, sharing)
            _plan_key(move, group, sharing)


def _plan_url(move: Move, requests: list[Request], sharing: Sharing) -> None:
    first, library = requests[0], requests[0].library
    given = [alt for alt in first.call.urls if alt.trail and not environment.assigned_variable(alt.trail[0].node)]
    right = library.base_url
    if any(alt.value.parts for alt in first.call.urls) or library.name == "HTTP":
        parts = [connection.url_part(request) if request.url else None for request in requests]
        found = [part for part in parts if part]
        if len(found) == len(parts) and len({text for _, text in found}) == 1:
            given, right = [alt for alt, _ in found], found[0][1]
        elif library.name == "HTTP":
            return move.block(move.client, "Its URL is built in a way that cannot be rewritten safely.")
    if given:
        for place in _places(move, given, first, sharing, "URL"):
            move.draft.replace(place, right)
    elif not library.add_setting(move.draft, first, "url", right):
        move.block(move.client, f"Its arguments cannot be followed. Give it the base URL {right}.")
    for request in requests if not given else ():
        if request.url and request.url.value.variable:
            move.changes.append(Note(move.client, f"This client no longer reads {request.url.value.variable}."))
    library.finish_url(move.draft, first)
    return None


def _plan_key(move: Move, requests: list[Request], sharing: Sharing) -> None:
    first = requests[0]
    given = [alt for request in requests for alt in request.keys if alt.trail]
    if not given:
        if not connection.add_key(move.draft, first):
            move.block(move.client, f"The place that gives it its key was not found. It must read {KEY_VARIABLE}.")
        return
    move.secrets += [text.removeprefix("Bearer ") for alt in given if (text := text_in(alt.value))]
    for place in _places(move, given, first, sharing, "key"):
        move.draft.replace(place, connection.key_value(move.draft, place, given[0]))
        if any(text_in(alt.value) and alt.value.origin == place for alt in given):
            move.changes.append(Note(place, "Removed a key that was written in the source. Revoke it."))


def _places(move: Move, alts: list[Alt], request: Request, sharing: Sharing, what: str) -> list[Origin]:
    """One for each expression that gives the setting."""
    places = []
    for start in dict.fromkeys(alt.trail[0] for alt in alts):
        own = [alt for alt in alts if alt.trail[0] == start and not _is_absent_caller(alt)] or alts
        deeper = [hop for hop in own[0].trail[1:] if all(hop in alt.trail for alt in own) and _stands_alone(hop)]
        place = next(
            (hop for hop in reversed(deeper) if not sharing.is_kept(hop) and sharing.is_exclusive(hop, request)), start
        )
        call = request.call
        is_inside = any(one and one.origin.span.covers(start.span) for one in (call.client, call.arguments))
        if (
            place == start
            and not is_inside
            and (sharing.is_used_by_staying_call(start) or _is_shared(start, request, sharing))
        ):
            move.block(start, f"This {what} is also used by code that stays behind.")
        places.append(place)
        names = {name for alt in own if (name := setting_name(alt))} - {KEY_VARIABLE}
        move.changes += [Note(place, f"This client no longer reads {name}.") for name in sorted(names)]
    return places


def _is_shared(start: Origin, request: Request, sharing: Sharing) -> bool:
    target = syntax.assigned_to(start.node)
    is_module_setting = target is not None and target.type == "attribute"
    return not is_module_setting and not sharing.is_exclusive(start, request)


def _is_absent_caller(alt: Alt) -> bool:
    return isinstance(alt.value, Opaque) and alt.value.overrides == "callers"


def _stands_alone(hop: Origin) -> bool:
    """A literal, or a read of one named setting: not a helper's parameter, which other settings pass through too."""
    node = hop.node
    if node.type == "boolean_operator":
        return all(_stands_alone(hop.at(side)) for side in syntax.operands(node))
    if node.type in ("call", "subscript"):
        key = node.child_by_field_name("subscript") or next(
            iter(syntax.operands(syntax.field(node, "arguments"))), node
        )
        return key.type == "string" and syntax.parent_of(node).type != "attribute"
    return node.type in ("string", "concatenated_string")


def setting_name(alt: Alt) -> str | None:
    """The environment variable, option or config key that a value is read from."""
    value = alt.value
    if value.variable or is_none(value) or isinstance(value, Const):
        return value.variable
    if isinstance(value, Opaque) and value.path.endswith("]") and not value.path.endswith("[]"):
        return f"the setting `{value.path.rpartition('[')[2][:-1]}`"
    if isinstance(value, Opaque) and "parse_args()." in value.path:
        return f"--{value.path.rpartition('.')[2].replace('_', '-')}"
    return None

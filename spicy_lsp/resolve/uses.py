"""Who else uses a value? Decides whether it can be edited where it was written."""

from collections.abc import Iterable

from spicy_lsp.resolve import occurrences
from spicy_lsp.resolve.resolver import Resolver
from spicy_lsp.resolve.values import Dict, Opaque, Seq, Trail, Value
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Origin
from spicy_lsp.source.syntax import field, is_field, last_name, parent_of

_MOST_USES = 400
_DISPLAYS = frozenset({"print", "debug", "info", "warning", "error", "exception", "echo", "log", "caption"})


def other_uses(target: Origin, trails: Iterable[Trail], resolver: Resolver) -> list[Origin]:
    """Expressions, besides the known ways to a target, that yield it or something that holds it."""
    known = dict.fromkeys(hop for trail in trails for hop in trail)
    pending = [hop for hop in known if hop.node.type in ("identifier", "attribute")]
    pending += [hop.at(name) for hop in known if (name := syntax.assigned_to(hop.node))]
    searched: set[tuple[str, object]] = set()
    found: dict[Origin, None] = {}
    while pending:
        hop = pending.pop()
        for read in _reads(hop, resolver, searched):
            if read in known and parent_of(read.node).type != "subscript":
                continue
            resolver.renew_budget()
            use = _widest(read, target, resolver)
            if use is None or use in known or use in found:
                continue
            alias = syntax.assigned_to(use.node)
            if alias is not None and alias.type in ("identifier", "attribute") and len(found) < _MOST_USES:
                known[use] = None
                pending.append(use.at(alias))
            else:
                found[use] = None
    return list(found)


def _reads(hop: Origin, resolver: Resolver, searched: set[tuple[str, object]]) -> list[Origin]:
    name, scope = last_name(hop.node), occurrences.scope_of(hop.node)
    is_local = hop.node.type == "identifier" and scope.type in syntax.FUNCTIONS
    is_local = is_local and bool(resolver.find(occurrences.bindings, name, hop.source, scope))
    is_local = is_local and not any(
        map(occurrences.is_declaration, resolver.find(occurrences.bindings, name, hop.source, scope))
    )
    key = (name, hop.at(scope) if is_local else None)
    if not name or key in searched:
        return []
    searched.add(key)
    everywhere = None if is_local else resolver.find_everywhere(occurrences.reads, name, hop.source, tests=True)
    return everywhere or [
        hop.at(node) for node in resolver.find(occurrences.reads, name, hop.source, scope if is_local else None)
    ]


def _widest(read: Origin, target: Origin, resolver: Resolver) -> Origin | None:
    """`read` with the subscripts and the call after it, if that still has the target in it."""
    node = read.node
    if occurrences.changed_part(node):
        return None
    while is_field(node, "subscript", "value") or (
        is_field(node, "call", "function") and not _holds_at(read.at(node), target, resolver)
    ):
        node = parent_of(node)
    if is_field(node, "attribute", "object") and last_name(parent_of(node)) in ("get", "value", "copy"):
        node = syntax.call_of(parent_of(node)) or parent_of(node)
    return read.at(node) if _holds_at(read.at(node), target, resolver) else None


def _holds_at(expression: Origin, target: Origin, resolver: Resolver) -> bool:
    return any(target in alt.trail or _holds(alt.value, target, 3) for alt in resolver.at(expression))


def _holds(value: Value, target: Origin, depth: int) -> bool:
    if value.origin == target or any(target in part.trail for part in value.parts):
        return True
    if isinstance(value, Opaque):
        return any(arguments.origin == target for arguments in value.calls)
    entries = value.items if isinstance(value, Seq) else []
    if isinstance(value, Dict):
        entries = [entry for alternatives in value.entries.values() for entry in alternatives]
    return depth > 0 and any(
        entry.holder == target
        or any(target in alt.trail or _holds(alt.value, target, depth - 1) for alt in entry.alts())
        for entry in entries
    )


def is_displayed(use: Origin) -> bool:
    """Whether a use only shows the value to a person."""
    node = use.node
    while parent_of(node).type in ("interpolation", "string", "concatenated_string", "binary_operator", "tuple"):
        node = parent_of(node)
    call = syntax.receiving_call(node)
    return call is not None and (last_name(call) in _DISPLAYS or parent_of(call).type == "raise_statement")


def is_presence_test(use: Origin) -> bool:
    """`if value`, `not value`, `value is None` or `assert value`."""
    parent = parent_of(use.node)
    if parent.type == "comparison_operator":
        return field(parent, "operators").type in ("is", "is not")
    return parent.type in ("not_operator", "if_statement", "elif_clause", "assert_statement")

"""Who else uses a value? Follows it forwards from where it was written, to decide whether it can be edited there."""

import os
import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from spicy_lsp.resolve import containers, functions, occurrences, parameters
from spicy_lsp.resolve.resolver import Resolver
from spicy_lsp.resolve.values import Alt, Class, Dict, Function, Opaque, Seq, Trail, Value
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Origin, Source
from spicy_lsp.source.syntax import field, is_field, last_name, parent_of

_MOST_NAMES = 60
_DISPLAYS = frozenset({"print", "debug", "info", "warning", "error", "exception", "echo", "log", "caption"})
_CARRIERS = frozenset(
    {"parenthesized_expression", "await", "boolean_operator", "binary_operator", "interpolation", "string"}
    | {"concatenated_string", "dictionary", "dictionary_splat", "list", "tuple", "expression_list"}
)
_CLIENT = re.compile(r"[^()]+\(\)(\.(with_options|copy)\(\))*")
_KEEPING_METHODS = frozenset({"get", "value", "copy", "strip", "rstrip", "lower"})


def other_uses(target: Origin, trails: Iterable[Trail], resolver: Resolver) -> list[Origin]:
    """Where the target, or something that holds it, ends up besides the known trails."""
    known = dict.fromkeys(hop for trail in trails for hop in trail)
    holders = [hop for hop in known if not _is_derived(hop, target, resolver)]
    pending = [hop for hop in holders if hop.node.type in ("identifier", "attribute")]
    pending += [name for hop in (target, *holders) for name in _names_given(hop, resolver)]
    searched: set[tuple[str, Origin | None]] = set()
    found: dict[Origin, None] = {}
    while pending:
        for read in _reads(pending.pop(), resolver, searched):
            if read in known and parent_of(read.node).type != "subscript":
                continue
            resolver.renew_budget()
            use = _widest(read, target, resolver)
            if use is not None and use not in known:
                known[use] = None
                names = list(_names_given(use, resolver)) if len(searched) < _MOST_NAMES else []
                pending += names
                found |= {} if names else {use: None}
    return list(found)


def carrier_of(node: Node) -> Node:
    """The largest expression around a value that still has the value in it."""
    while True:
        parent, call = parent_of(node), syntax.receiving_call(node)
        is_arm = parent.type == "conditional_expression" and syntax.operands(parent)[1] != node
        if parent.type in _CARRIERS or is_arm or is_field(node, "pair", "value"):
            node = parent
        elif call is not None and last_name(call) in ("dict", "str", "getenv", "Field", "field", "HttpOptions"):
            node = call
        else:
            return node


def _names_given(value: Origin, resolver: Resolver) -> Iterator[Origin]:
    """The variables, parameters and functions under whose names a value travels on."""
    node = carrier_of(value.node)
    target, parent, call = syntax.assigned_to(node), parent_of(node), syntax.receiving_call(node)
    while target is not None and target.type == "subscript":
        target = field(target, "value")
    if target is not None and last_name(target) != "environ":
        names = syntax.operands(target) if target.type in occurrences.PATTERNS else [target]
        yield from (value.at(name) for name in names if last_name(name))
    elif parent.type in ("default_parameter", "typed_default_parameter"):
        yield value.at(field(parent, "name"))
    elif parent.type == "return_statement" and (function := syntax.enclosing(node, ("function_definition",))):
        yield value.at(field(function, "name"))
    elif call is not None:
        frame = resolver.frame(value.source)
        for callee in frame.evaluate(field(call, "function")):
            given = containers.arguments_of(call, frame)
            receiver = functions.initialiser(callee.value, given) if isinstance(callee.value, Class) else callee.value
            if isinstance(receiver, Function) and (
                name := parameters.receiving(node, functions.enter(receiver, given))
            ):
                yield receiver.origin.at(name)


def _reads(name: Origin, resolver: Resolver, searched: set[tuple[str, Origin | None]]) -> list[Origin]:
    word, scope, source = last_name(name.node), occurrences.scope_of(name.node), name.source
    is_inside = name.node.type == "identifier" and scope.type in syntax.FUNCTIONS
    bound = resolver.find(occurrences.bindings, word, source, scope) if is_inside else []
    is_local = bool(bound) and not any(map(occurrences.is_declaration, bound))
    key = (word, name.at(scope) if is_local else None)
    if not word or key in searched:
        return []
    searched.add(key)
    if is_local:
        return [name.at(node) for node in resolver.find(occurrences.reads, word, source, scope)]
    # A word as common as `client` is only looked for in the files that name this one.
    module = os.path.splitext(os.path.basename(source.path))[0]
    others = resolver.project.sources_with(word) or resolver.project.sources_with(module) or []
    sources = {other.path: other for other in (*others, source)}.values()
    return [Origin(other, node) for other in sources for node in resolver.find(occurrences.reads, word, other)]


def _widest(read: Origin, target: Origin, resolver: Resolver) -> Origin | None:
    """`read` with the subscripts and the call after it, if that still has the target in it."""
    node = read.node
    if (part := occurrences.changed_part(node)) and not syntax.assigned_to(part):
        return None
    while is_field(node, "subscript", "value") or (
        syntax.call_of(node) and not _yields(read.at(node), target, resolver)
    ):
        node = parent_of(node)
    if is_field(node, "attribute", "object") and last_name(parent_of(node)) in _KEEPING_METHODS:
        kept = syntax.call_of(parent_of(node)) or parent_of(node)
        is_text_method = last_name(kept) in ("strip", "rstrip", "lower")
        return read.at(kept) if _yields(read.at(node if is_text_method else kept), target, resolver) else None
    return read.at(node) if _yields(read.at(node), target, resolver) else None


def _yields(expression: Origin, target: Origin, resolver: Resolver) -> bool:
    return any(_passes_on(alt, target) or _holds(alt.value, target, 3) for alt in resolver.at(expression))


def _is_derived(expression: Origin, target: Origin, resolver: Resolver) -> bool:
    return any(target in alt.trail for alt in resolver.at(expression)) and not _yields(expression, target, resolver)


def _passes_on(alt: Alt, target: Origin) -> bool:
    """`client.chat` comes from a client, but is not one."""
    if target not in alt.trail:
        return False
    return not isinstance(alt.value, Opaque) or alt.value.origin not in alt.trail[: alt.trail.index(target)]


def _holds(value: Value, target: Origin, depth: int) -> bool:
    if value.origin == target or any(target in part.trail for part in value.parts):
        return True
    if isinstance(value, Opaque):
        # A client holds its own arguments; a reply that it returned does not.
        is_client = _CLIENT.fullmatch(value.path) is not None
        return is_client and any(arguments.origin.span.covers(target.span) for arguments in value.calls)
    entries = value.items if isinstance(value, Seq) else []
    if isinstance(value, Dict):
        entries = [entry for alternatives in value.entries.values() for entry in alternatives]
    return depth > 0 and any(
        entry.holder == target
        or any(_passes_on(alt, target) or _holds(alt.value, target, depth - 1) for alt in entry.alts())
        for entry in entries
    )


def is_private(trail: Trail) -> bool:
    """Whether a value comes at most through local variables that nothing else reads, so that none can add to it."""
    for source, node in trail:
        if "dumps" in (last_name(node), last_name(parent_of(node))):
            continue
        if node.type == "identifier":
            scope = occurrences.scope_of(node)
            reads = occurrences.reads(source, last_name(node), *scope.byte_range)
            if scope.type != "function_definition" or reads != [node] or not _is_assigned_in(scope, source, node):
                return False
        elif node.type != "dictionary":
            return False
    return True


def _is_assigned_in(scope: Node, source: Source, name: Node) -> bool:
    bound = occurrences.bindings(source, last_name(name), *scope.byte_range)
    return len(bound) == 1 and is_field(bound[0], "assignment", "left")


def is_displayed(use: Origin) -> bool:
    """Whether a use only shows the value to a person."""
    call = syntax.receiving_call(carrier_of(use.node))
    return call is not None and (last_name(call) in _DISPLAYS or parent_of(call).type == "raise_statement")


def is_presence_test(use: Origin) -> bool:
    """`if value`, `not value`, `value is None` or `assert value`."""
    node = use.node
    while parent_of(node).type in ("boolean_operator", "parenthesized_expression"):
        node = parent_of(node)
    parent = parent_of(node)
    if parent.type == "comparison_operator":
        return field(parent, "operators").type in ("is", "is not")
    return parent.type in ("not_operator", "if_statement", "elif_clause", "assert_statement", "conditional_expression")

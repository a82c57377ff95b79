"""What a call returns."""

from tree_sitter import Node

from spicy_lsp.resolve import branches, classes, containers, occurrences, standard, strings
from spicy_lsp.resolve.values import (
    Alt,
    Arguments,
    Class,
    Const,
    Dict,
    Frame,
    Function,
    Instance,
    Opaque,
    Partial,
    Seq,
    Value,
    under,
    under_any,
)
from spicy_lsp.source import syntax
from spicy_lsp.source.syntax import field, last_name, operands

_VALUE_METHODS = strings.METHODS | containers.METHODS


def call(node: Node, frame: Frame) -> list[Alt]:
    callee, arguments = field(node, "function"), containers.arguments_of(node, frame)
    name = last_name(callee)
    alts: list[Alt] = []
    if callee.type == "attribute" and name in _VALUE_METHODS:
        receivers = frame.evaluate(field(callee, "object"))
        if all(isinstance(receiver.value, Const | Dict | Seq | Opaque) for receiver in receivers):
            for receiver in receivers:
                alts += _method(receiver, name, arguments, frame)
            return alts
    for function in frame.evaluate(callee):
        alts += under(result(function.value, arguments, frame), function.guard, function.trail)
    return alts


def _method(receiver: Alt, name: str, arguments: Arguments, frame: Frame) -> list[Alt]:
    for method in (containers.method, strings.method):
        if (found := method(receiver, name, arguments, frame)) is not None:
            return found
    if isinstance(receiver.value, Opaque):
        return under(result(receiver.value.then("." + name), arguments, frame), receiver.guard, receiver.trail)
    if isinstance(receiver.value, Const) and receiver.value.value is None:
        return []
    return [Alt(frame.unknown(arguments.origin.node), receiver.guard)]


def result(function: Value, arguments: Arguments, frame: Frame) -> list[Alt]:
    if isinstance(function, Function):
        return returned(function, arguments)
    if isinstance(function, Class):
        return standard.enum_member(function, arguments) or [Alt(Instance(arguments.origin, function, arguments))]
    if isinstance(function, Partial):
        return result(function.function, combined(function.arguments, arguments), frame)
    if isinstance(function, Opaque):
        return standard.call(function, arguments, frame) or [Alt(called(function, arguments))]
    return [] if isinstance(function, Const) else [Alt(frame.unknown(arguments.origin.node))]


def called(function: Opaque, arguments: Arguments) -> Opaque:
    value = function.then("()", arguments.origin)
    value.calls = (*function.calls, arguments)
    # The same call on the same object is taken to give the same answer, so that two tests of it stay paired.
    written = field(arguments.origin.node, "arguments")
    value.identity = (function.identity, written.text if written.end_byte - written.start_byte < 200 else written.id)
    return value


def combined(first: Arguments, second: Arguments) -> Arguments:
    positional = containers.extend(first.positional, [Alt(second.positional)])
    keywords = containers.merge(first.keywords, [Alt(second.keywords)])
    keywords.origin = second.keywords.origin
    return Arguments(second.origin, positional, keywords)


def after(arguments: Arguments, callee: Node) -> Arguments:
    """What a runner such as `partial` passes on to the function among its arguments."""
    items = arguments.positional.items
    index = next((index for index, item in enumerate(items) if item.holder.node == callee), len(items))
    rest = Seq(arguments.positional.origin, items[index + 1 :], arguments.positional.is_open)
    own = {
        key: entries
        for key, entries in arguments.keywords.entries.items()
        if not syntax.contains(entries[0].holder.node, callee) or entries[0].holder.source != arguments.origin.source
    }
    return Arguments(arguments.origin, rest, Dict(arguments.keywords.origin, own, arguments.keywords.is_open))


def enter(function: Function, arguments: Arguments | None) -> Frame:
    return function.closure.resolver.frame(function.origin.source, function, arguments)


def returned(function: Function, arguments: Arguments | None) -> list[Alt]:
    node, inside = function.origin.node, enter(function, arguments)
    if node.type == "lambda":
        return inside.evaluate(field(node, "body"))
    yields = [y for y in inside.resolver.find(occurrences.keywords, "yield", inside.source, node) if operands(y)]
    if yields:
        is_context = any(last_name(name).endswith(("contextmanager", "fixture")) for name in syntax.decorators(node))
        return inside.evaluate(operands(yields[0])[0]) if is_context else [Alt(inside.unknown(node))]
    alts = []
    for point, guards in branches.exits(node, inside):
        if guards and point is not None:
            value = operands(point)
            alts += under_any(inside.evaluate(value[0]) if value else [Alt(Const(inside.origin(point), None))], guards)
    return alts or [Alt(inside.unknown(node, last_name(field(node, "name"))))]


def initialiser(cls: Class, arguments: Arguments) -> Function | None:
    return classes.method_of(classes.own_classes(cls), "__init__", Instance(arguments.origin, cls, arguments))

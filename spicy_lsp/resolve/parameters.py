"""What a parameter can be: its argument in a known call, else its callers, default and annotation."""

from typing import NamedTuple

from tree_sitter import Node

from spicy_lsp.resolve import branches, callers, classes, containers, environment, functions
from spicy_lsp.resolve.guards import admits, choice, neither
from spicy_lsp.resolve.values import (
    Alt,
    Class,
    Dict,
    Frame,
    Function,
    Instance,
    Opaque,
    Seq,
    Value,
    is_none,
    under,
    under_any,
)
from spicy_lsp.source import syntax
from spicy_lsp.source.syntax import FUNCTIONS, last_name, operands, text_of


class Parameter(NamedTuple):
    name: Node
    declaration: Node
    position: int | None
    stars: int


def declared(function: Node) -> list[Parameter]:
    listed = function.child_by_field_name("parameters")
    result: list[Parameter] = []
    by_position = True
    for declaration in operands(listed) if listed else []:
        name = declaration if declaration.type == "identifier" else next(iter(operands(declaration)), declaration)
        pattern = name.type if name.type.endswith("splat_pattern") else declaration.type
        stars = {"list_splat_pattern": 1, "dictionary_splat_pattern": 2}.get(pattern, 0)
        name = next(iter(operands(name)), name)
        if name.type == "identifier":
            result.append(Parameter(name, declaration, len(result) if by_position else None, stars))
        by_position &= not stars and declaration.type != "keyword_separator"
    return result


def value_of(name: Node, frame: Frame) -> list[Alt]:
    function = syntax.enclosing(name, FUNCTIONS) or name
    parameter = next((parameter for parameter in declared(function) if parameter.name == name), None)
    if parameter is None:
        return []
    # click supplies these, whatever the `main()` that starts the command seems to pass.
    for decorator in syntax.decorators(function):
        if decorator.type == "call" and last_name(decorator) in ("option", "argument"):
            option = containers.arguments_of(decorator, frame)
            if environment.option_name(option) == text_of(name):
                return environment.option(text_of(name), option, frame.unknown(name, text_of(name)))
    inside = frame.of(function)
    if parameter.position == 0 and (cls := classes.owner_of(function, frame)):
        if inside and inside.function and inside.function.receiver:
            return [Alt(inside.function.receiver)]
        if not (inside and inside.arguments):
            return [Alt(cls)] if classes.has_decorator(function, "classmethod") else classes.instances(cls)
    if callers.has_arguments_rewritten(function, frame):
        return _without_caller(parameter, frame) if parameter.stars else annotated(parameter.declaration, frame)
    if inside and inside.arguments:
        return _argument(parameter, inside)
    if inside:
        return _without_caller(parameter, inside)
    found, complete = callers.callers_of(function, frame)
    if not found:
        return _without_caller(parameter, frame)
    alts = []
    for caller in found:
        given = under_any(_argument(parameter, caller.inside), caller.guards)
        if any(len(alt.guard) > 1 for alt in given):
            clauses = branches.reach(caller.call.node, frame.resolver.frame(caller.call.source))
            given = [alt for alt in given if admits(clauses, alt.guard)]
        alts += given
    elsewhere = frame.unknown(name, text_of(name))
    elsewhere.overrides = "callers" if complete else "default"
    return [*alts, Alt(elsewhere, choice(frame.origin(function)))]


def _argument(parameter: Parameter, inside: Frame) -> list[Alt]:
    function, arguments = inside.function, inside.arguments
    assert function and arguments
    name, origin = text_of(parameter.name), inside.origin(parameter.name)
    position = None if parameter.position is None else parameter.position - (function.receiver is not None)
    if parameter.stars == 1:
        return [Alt(Seq(origin, arguments.positional.items[position:], arguments.positional.is_open))]
    if parameter.stars == 2:
        named = {text_of(other.name) for other in declared(function.origin.node) if not other.stars}
        rest = {key: entries for key, entries in arguments.keywords.entries.items() if key not in named}
        return [Alt(Dict(origin, rest, arguments.keywords.is_open))]
    entries = arguments.entries(position, name)
    alts = [alt for entry in entries for alt in entry.alts()]
    if any(isinstance(alt.value, Opaque) and alt.value.path.startswith("?") for alt in alts):
        alts = _typed(alts, parameter, inside)
    if omitted := neither(entry.guard for entry in entries):
        default = _without_caller(parameter, inside) if arguments.is_open else _default(parameter, inside)
        alts += under_any(default, omitted)
    return alts


def _typed(alts: list[Alt], parameter: Parameter, frame: Frame) -> list[Alt]:
    """Unknown arguments are at least what the annotation says."""
    typed = annotated(parameter.declaration, frame)
    result = []
    for alt in alts:
        is_vague = isinstance(alt.value, Opaque) and alt.value.path.startswith("?") and not alt.value.overrides
        result += under(typed, alt.guard) if typed and is_vague and not alt.value.variable else [alt]
    return result


def _default(parameter: Parameter, frame: Frame) -> list[Alt]:
    value = parameter.declaration.child_by_field_name("value")
    if value is None:
        return []
    for alt in frame.evaluate(value):
        if isinstance(alt.value, Opaque) and alt.value.path.endswith(".Depends()"):
            provided = [p.value for p in alt.value.calls[-1].alts(0) if isinstance(p.value, Function)]
            return [result for provider in provided for result in functions.returned(provider, None)]
    return frame.evaluate(value)


def _without_caller(parameter: Parameter, frame: Frame) -> list[Alt]:
    name, origin = text_of(parameter.name), frame.origin(parameter.name)
    if parameter.stars:
        return [Alt(Dict(origin, {}, is_open=True) if parameter.stars == 2 else Seq(origin, [], is_open=True))]
    unknown = frame.unknown(parameter.name, name)
    default = _default(parameter, frame)
    given = [] if any(not is_none(alt.value) for alt in default) else annotated(parameter.declaration, frame)
    if not default:
        return given or [Alt(unknown)]
    unknown.overrides = "default"
    omitted = (origin, frame)
    return under(default, choice(omitted)) + under(given or [Alt(unknown)], choice(omitted, holds=False))


def annotated(declaration: Node, frame: Frame) -> list[Alt]:
    """Instances of the classes that an annotation names."""
    annotation = declaration.child_by_field_name("type")
    pending, alts = [annotation] if annotation else [], []
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "attribute"):
            if last_name(node)[:1].isupper():
                alts += [alt for cls in frame.evaluate(node) for alt in _instances(cls, declaration, frame)]
        elif node.type in ("generic_type", "subscript"):
            pending += operands(node)[1:] if last_name(operands(node)[0]) in ("Optional", "Union") else []
        elif node.type in ("type", "type_parameter", "union_type", "binary_operator"):
            pending += operands(node)
    return alts


def _instances(cls: Alt, declaration: Node, frame: Frame) -> list[Alt]:
    if isinstance(cls.value, Class):
        if classes.derives_from(cls.value, "Enum", "Protocol", "TypedDict"):
            return []
        # Nothing says that a given subclass ever comes this way.
        made = [alt for alt in classes.instances(cls.value) if _is_exactly(alt.value, cls.value)]
        return made or [Alt(Instance(cls.value.origin, cls.value, None))]
    if isinstance(cls.value, Opaque) and not cls.value.path.startswith(("?", "typing", "collections")):
        return [Alt(functions.called(cls.value, containers.unknown_arguments(declaration, frame)))]
    return []


def _is_exactly(value: Value, cls: Class) -> bool:
    return isinstance(value, Instance) and value.cls.origin == cls.origin


def receiving(argument: Node, inside: Frame) -> Node | None:
    """The name of the parameter that an argument goes to."""
    assert inside.function and inside.arguments
    for parameter in declared(inside.function.origin.node):
        position = None if parameter.position is None else parameter.position - (inside.function.receiver is not None)
        entries = inside.arguments.entries(position, text_of(parameter.name)) if position != -1 else []
        if any(syntax.contains(entry.holder.node, argument) for entry in entries):
            return parameter.name
    return None

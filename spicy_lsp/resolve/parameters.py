"""What a parameter can be: its argument in a known call, else its callers, default and annotation."""

import re
from typing import NamedTuple

from tree_sitter import Node

from spicy_lsp.resolve import branches, classes, containers, environment, functions, occurrences
from spicy_lsp.resolve.guards import ALWAYS, Guard, admits, choice, neither
from spicy_lsp.resolve.values import (
    Alt,
    Arguments,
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
from spicy_lsp.source.source import Origin
from spicy_lsp.source.syntax import FUNCTIONS, field, last_name, operands, text_of

_MOST_CALLERS = 16
_WRAPS = re.compile(r"\n\s+(?:async )?def \w+\([^)]*\*")
_PASSES_ON = re.compile(r"(?m)^(?!\s*(?:async )?def ).*\((?:[\w, ]+, )?\*\w+, \*\*(\w+)\)")


class Parameter(NamedTuple):
    name: Node
    declaration: Node
    position: int | None
    stars: int


class Caller(NamedTuple):
    inside: Frame
    guards: list[Guard]
    call: Origin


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
    if _has_arguments_rewritten(function, frame):
        return _without_caller(parameter, frame) if parameter.stars else annotated(parameter.declaration, frame)
    if inside and inside.arguments:
        return _argument(parameter, inside)
    if inside:
        return _without_caller(parameter, inside)
    callers, complete = callers_of(function, frame)
    if not callers:
        return _without_caller(parameter, frame)
    alts = []
    for caller in callers:
        given = under_any(_argument(parameter, caller.inside), caller.guards)
        if any(len(alt.guard) > 1 for alt in given):
            clauses = branches.reach(caller.call.node, frame.resolver.frame(caller.call.source))
            given = [alt for alt in given if admits(clauses, alt.guard)]
        alts += given
    elsewhere = frame.unknown(name, text_of(name))
    elsewhere.overrides = "callers" if complete else "default"
    return [*alts, Alt(elsewhere, choice(frame.origin(function)))]


def _has_arguments_rewritten(function: Node, frame: Frame) -> bool:
    """Whether one of the project's own decorators wraps it, and does more than pass its arguments on."""
    for decorator in syntax.decorators(function):
        for alt in frame.evaluate(field(decorator, "function")):
            if isinstance(alt.value, Function) and _WRAPS.search(text := alt.value.origin.text):
                passed = _PASSES_ON.search(text)
                home = alt.value.origin
                if not passed or frame.resolver.find(occurrences.direct_changes, passed[1], home.source, home.node):
                    return True
    return False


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


def callers_of(function: Node, frame: Frame) -> tuple[list[Caller], bool]:
    """The calls of a function in the project, and whether those are all that may be calls of it."""
    origin = frame.origin(function)
    none: tuple[list[Caller], bool] = ([], False)
    callers, complete = frame.resolver.once(("callers", origin), lambda: _find_callers(origin, frame), none)
    return (callers, complete) if len(callers) <= _MOST_CALLERS else none


def when_called(node: Node, frame: Frame) -> list[list[Guard]]:
    """The method around a node runs only on the instances that it is called on."""
    method = syntax.enclosing(node, ("function_definition",))
    callers, complete = callers_of(method, frame) if method and classes.owner_of(method, frame) else ([], False)
    return [[guard for caller in callers for guard in caller.guards]] if callers and complete else []


def _find_callers(origin: Origin, frame: Frame) -> tuple[list[Caller], bool]:
    resolver, named = frame.resolver, origin.node.child_by_field_name("name") or syntax.assigned_to(origin.node)
    name = last_name(named) if named else ""
    cls = classes.owner_of(origin.node, frame)
    if cls and name == "__init__":
        return _constructors(cls, origin), True
    found = resolver.find_everywhere(occurrences.calls, name, origin.source) if name else None
    callers, complete = [], found is not None
    for callee in found or []:
        outside = resolver.frame(callee.source)
        alts = outside.evaluate(callee.node)
        matches = [
            (alt.value, alt.guard) for alt in alts if isinstance(alt.value, Function) and alt.value.origin == origin
        ]
        is_vague = any(isinstance(alt.value, Opaque) and alt.value.path.startswith("?") for alt in alts)
        complete &= bool(matches) or not (is_vague and cls)
        call = syntax.call_of(callee.node) or occurrences.runner_of(callee.node)
        if not matches or call is None or (callee.source == origin.source and syntax.contains(origin.node, call)):
            continue
        arguments = containers.arguments_of(call, outside)
        if not syntax.call_of(callee.node):
            arguments = _through_runner(arguments, callee.node)
        on_self = field(callee.node, "object").text == b"self"
        guards = (
            [ALWAYS] if on_self else [guard | classes.receiver_guard(cls, bound.receiver) for bound, guard in matches]
        )
        here = choice(origin, callee)
        inside = functions.enter(matches[0][0], arguments)
        callers.append(Caller(inside, [guard | here for guard in dict.fromkeys(guards)], callee.at(call)))
    return callers, complete


def _through_runner(arguments: Arguments, callee: Node) -> Arguments:
    passed = functions.after(arguments, callee)
    passed.keywords.is_open |= last_name(arguments.origin.node) == "partial"
    return passed


def _constructors(cls: Class, initialiser: Origin) -> list[Caller]:
    callers = []
    for alt in classes.instances(cls):
        assert isinstance(alt.value, Instance)
        inside = next(
            (
                frame
                for frame in classes.initialisers(alt.value)
                if frame.function and frame.function.origin == initialiser
            ),
            None,
        )
        if inside and inside.arguments:
            callers.append(Caller(inside, [alt.guard], inside.arguments.origin))
    return callers if len(callers) == len(classes.instances(cls)) else []

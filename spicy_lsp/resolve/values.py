"""The things that an expression can be."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from tree_sitter import Node

from spicy_lsp.resolve.guards import ALWAYS, Guard, compatible
from spicy_lsp.source.source import Origin, Source

if TYPE_CHECKING:
    from spicy_lsp.resolve.resolver import Resolver

MOST_ALTERNATIVES = 256

Scalar = str | int | float | bool | None
Trail = tuple[Origin, ...]


class Value:
    origin: Origin
    parts: tuple[Alt, ...] = ()
    """What a string was put together from."""
    variable: str | None = None
    """The environment variable that it was read from."""
    assigned: Dict | None = None
    """Attributes that were set on it, or on the object that it came from, after it was made."""


class Alt(NamedTuple):
    """One thing that an expression can be, when it is that, and the expressions that it came through."""

    value: Value
    guard: Guard = ALWAYS
    trail: Trail = ()


Reaching = tuple[list[Alt], list[Guard]]
"""The values of a variable, and when no binding of it has run."""


def under(alts: Iterable[Alt], guard: Guard, trail: Trail = ()) -> list[Alt]:
    if not guard and not trail:
        return list(alts)
    return [Alt(alt.value, alt.guard | guard, trail + alt.trail) for alt in alts if compatible(alt.guard, guard)]


def under_any(alts: list[Alt], guards: Iterable[Guard]) -> list[Alt]:
    return [alt for guard in guards for alt in under(alts, guard)]


class Const(Value):
    def __init__(self, origin: Origin, value: Scalar, parts: tuple[Alt, ...] = (), variable: str | None = None) -> None:
        self.origin = origin
        self.value = value
        self.parts = parts
        self.variable = variable

    @property
    def is_literal(self) -> bool:
        """Whether `origin` spells the value out, so that it can be edited there."""
        return not self.parts and self.variable is None and self.origin.node.type in _LITERALS


_LITERALS = frozenset({"string", "concatenated_string", "integer", "float", "unary_operator", "true", "false", "none"})


class Opaque(Value):
    """Something from outside the project, known by how it was reached: `openai.OpenAI().chat`, or `?name.attr`."""

    overrides: Literal["default", "callers"] | None = None
    """Set where it stands beside known alternatives, for another setting or for a caller that is not in the project."""
    exhausted = False
    calls: tuple[Arguments, ...] = ()
    """The arguments of each `()` in the path."""

    def __init__(self, origin: Origin, path: str, identity: Hashable = None) -> None:
        self.origin = origin
        self.path = path
        self.identity = identity

    def then(self, step: str, origin: Origin | None = None) -> Opaque:
        following = Opaque(origin or self.origin, self.path + step, self.identity)
        following.calls, following.assigned = self.calls, self.assigned
        following.overrides, following.exhausted = self.overrides, self.exhausted
        return following


class Entry(NamedTuple):
    """One way in which a keyword, dict key or list item gets its value."""

    holder: Origin
    """The keyword argument, pair, item or assignment."""
    key: Origin | None
    value: Deferred | list[Alt]
    guard: Guard = ALWAYS
    trail: Trail = ()

    def alts(self) -> list[Alt]:
        found = self.value if isinstance(self.value, list) else self.value.frame.evaluate(self.value.node)
        return under(found, self.guard, self.trail) if self.guard or self.trail else found

    def under(self, guard: Guard, trail: Trail = ()) -> Entry:
        return Entry(self.holder, self.key, self.value, self.guard | guard, trail + self.trail)


class Dict(Value):
    def __init__(self, origin: Origin, entries: dict[Scalar, list[Entry]], is_open: bool = False) -> None:
        self.origin = origin
        self.entries = entries
        self.is_open = is_open
        """Whether it may hold keys besides these."""

    def alts(self, *keys: str) -> list[Alt]:
        return [alt for key in keys for entry in self.entries.get(key, ()) for alt in entry.alts()]


class Seq(Value):
    def __init__(self, origin: Origin, items: list[Entry], is_open: bool = False) -> None:
        self.origin = origin
        self.items = items
        self.is_open = is_open

    @property
    def is_exact(self) -> bool:
        return not self.is_open and not any(item.guard for item in self.items)


class Arguments:
    def __init__(self, origin: Origin, positional: Seq, keywords: Dict) -> None:
        self.origin = origin
        """The call."""
        self.positional = positional
        self.keywords = keywords

    def entries(self, index: int | None, *names: str) -> list[Entry]:
        if index is not None and index < len(self.positional.items):
            return [self.positional.items[index]]
        return [entry for name in names for entry in self.keywords.entries.get(name, ())]

    def alts(self, index: int | None, *names: str) -> list[Alt]:
        return [alt for entry in self.entries(index, *names) for alt in entry.alts()]

    @property
    def is_open(self) -> bool:
        return self.positional.is_open or self.keywords.is_open


class Function(Value):
    def __init__(self, origin: Origin, closure: Frame, receiver: Value | None = None) -> None:
        self.origin = origin
        self.closure = closure
        self.receiver = receiver


class Class(Value):
    def __init__(self, origin: Origin, frame: Frame) -> None:
        self.origin = origin
        self.frame = frame


class Instance(Value):
    def __init__(self, origin: Origin, cls: Class, arguments: Arguments | None) -> None:
        self.origin = origin
        self.cls = cls
        self.arguments = arguments
        """None where the construction is not in the project."""


class Module(Value):
    def __init__(self, origin: Origin, path: str) -> None:
        self.origin = origin
        self.path = path
        """Its file, or its folder for a package."""


class Partial(Value):
    def __init__(self, origin: Origin, function: Value, arguments: Arguments) -> None:
        self.origin = origin
        self.function = function
        self.arguments = arguments


class Deferred(NamedTuple):
    node: Node
    frame: Frame


class Frame:
    """Where an expression is evaluated: a file, and the calls that are known to lead there."""

    def __init__(
        self,
        resolver: Resolver,
        source: Source,
        function: Function | None = None,
        arguments: Arguments | None = None,
    ) -> None:
        self.resolver = resolver
        self.source = source
        self.function = function
        self.arguments = arguments

    def evaluate(self, node: Node) -> list[Alt]:
        return self.resolver.evaluate(node, self)

    def origin(self, node: Node) -> Origin:
        return Origin(self.source, node)

    def entry(self, holder: Node, key: Node | None, value: Node) -> Entry:
        return Entry(self.origin(holder), self.origin(key) if key else None, Deferred(value, self))

    def unknown(self, node: Node, name: str = "") -> Opaque:
        return Opaque(self.origin(node), "?" + name, (node.id, self))

    def of(self, function: Node) -> Frame | None:
        """This frame or the enclosing one that runs a function."""
        frame = self
        while frame.function is not None:
            if frame.function.origin.node == function:
                return frame
            frame = frame.function.closure
        return None


def is_none(value: Value) -> bool:
    return isinstance(value, Const) and value.value is None


def text_in(value: Value | None) -> str | None:
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else None


def is_empty(value: Value) -> bool:
    return text_in(value) == "" or (isinstance(value, Seq) and value.is_exact and not value.items)


def is_override(value: Value) -> bool:
    return isinstance(value, Opaque) and value.overrides is not None


def settled(alts: list[Alt]) -> list[Alt]:
    """Without what merely may override the others."""
    known = [alt for alt in alts if not is_override(alt.value)]
    return known if any(not is_none(alt.value) for alt in known) else alts


def only_constant(alts: list[Alt]) -> Const | None:
    """The value, if all alternatives are the same constant."""
    values = [alt.value for alt in alts if not (isinstance(alt.value, Opaque) and alt.value.overrides == "callers")]
    constants = [value for value in values if isinstance(value, Const)]
    same = len(constants) == len(values) and len({constant.value for constant in constants}) == 1
    return constants[0] if same else None

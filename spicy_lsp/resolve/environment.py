"""Values that can be set from outside: environment variables, `.env`, command-line options and config keys."""

import re
from contextlib import suppress

from tree_sitter import Node

from spicy_lsp.resolve import containers, occurrences
from spicy_lsp.resolve.guards import unset
from spicy_lsp.resolve.values import Alt, Arguments, Const, Frame, Opaque, only_constant, text_in, under
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Source

CONVERSIONS = {"int": int, "float": float, "str": str}
_NOT_TEXT = re.compile(r"(?:\b|_|con|(?=[A-Z]))((?i:int|float|bool|list|dict|csv|loads|lambda))(?:Range)?\b")


def converted(alt: Alt, kind: str) -> Alt:
    """What `int`, `float`, `str` or some other parser makes of a value. It stays where it was written."""
    value = alt.value
    if isinstance(value, Const) and value.value is not None and kind in CONVERSIONS:
        with suppress(ValueError, OverflowError):
            result = CONVERSIONS[kind](value.value)
            if type(result) is type(value.value):
                return alt
            if isinstance(result, str) or abs(result) < 1e30:
                return alt._replace(value=Const(value.origin, result, variable=value.variable))
    return alt if isinstance(value, Opaque) else alt._replace(value=Opaque(value.origin, "?", value))


def parsed(alts: list[Alt], declared_type: Node | None) -> list[Alt]:
    """Text among the values of a setting is turned into the type that it declares."""
    found = _NOT_TEXT.search(syntax.text_of(declared_type)) if declared_type else None
    return [converted(alt, found[1].lower()) if found and text_in(alt.value) is not None else alt for alt in alts]


def setting(name: str, default: list[Alt] | None, override: Opaque) -> list[Alt]:
    """A default, and whatever may be set in its place."""
    if not default:
        return [Alt(override)]
    override.overrides = override.overrides or "default"
    return [*under(default, unset(name)), Alt(override, unset(name, False))]


def read(name: str, default: list[Alt] | None, node: Node, frame: Frame) -> list[Alt]:
    """An environment variable. `default` is None where an unset one raises."""
    origin = frame.origin(node)
    if (value := frame.resolver.project.dotenv(frame.source.path).get(name)) is not None:
        default = [Alt(Const(origin, value, variable=name))]
    override = Opaque(origin, "?$" + name)
    override.variable = name
    # A field of a settings class.
    return setting(name, default and parsed(default, node.child_by_field_name("type")), override)


def assignments(name: str, source: Source, frame: Frame) -> list[Node]:
    """The values that a file puts into an environment variable."""
    return frame.resolver.find(assigned_values, name, source)


def assigned_values(source: Source, word: str, start: int, end: int) -> list[Node]:
    """Each value that is put into the environment variable of this name."""
    if source.text.data.find(word.encode(), start, end) < 0:
        return []
    keys = [*occurrences.strings(source, word, start, end), *source.names(word, start, end)]
    holders = (syntax.parent_of(key) for key in sorted(keys, key=lambda key: key.start_byte))
    values = (
        syntax.operands(syntax.parent_of(holder) if holder.type == "subscript" else holder)[-1] for holder in holders
    )
    return [value for value in values if assigned_variable(value) in keys]


def first_stored(name: str, read: Node, frame: Frame) -> list[Alt]:
    """What a file first puts under a key of Streamlit's session, which the running app may replace."""
    items = map(syntax.parent_of, frame.resolver.find(occurrences.strings, name, frame.source))
    stores = (item for item in items if syntax.is_field(item, "assignment", "left") and item.text == read.text)
    first = next(stores, None)
    return frame.resolver.at(frame.origin(syntax.field(syntax.parent_of(first), "right"))) if first else []


def parsed_option(namespace: Opaque, name: str, node: Node, frame: Frame) -> list[Alt] | None:
    """An attribute of argparse's result, from the `add_argument` call that declares it."""
    home = frame.resolver.frame(namespace.calls[0].origin.source)
    for callee in frame.resolver.find(occurrences.calls, "add_argument", home.source):
        if call := syntax.call_of(callee):
            declared = containers.arguments_of(call, home)
            if option_name(declared) == name:
                return option(name, declared, namespace.then("." + name, frame.origin(node)))
    return None


def option_name(declared: Arguments) -> str | None:
    """The name under which argparse or click stores an option."""
    given = [only_constant(item.alts()) for item in (*declared.entries(None, "dest"), *declared.positional.items)]
    flags = [str(constant.value) for constant in given if constant]
    name = min(flags, key=lambda flag: (flag.startswith("-"), not flag.startswith("--")), default=None)
    return name.lstrip("-").replace("-", "_") if name else None


def option(name: str, declared: Arguments, override: Opaque) -> list[Alt]:
    return setting("--" + name.replace("_", "-"), cast(declared.alts(None, "default"), declared, "type"), override)


def cast(alts: list[Alt], declared: Arguments, keyword: str) -> list[Alt]:
    """The values of a setting whose declaration may name a type in a keyword."""
    given = declared.entries(None, keyword)
    return parsed(alts, given[0].holder.node.child_by_field_name("value") if given else None)


def assigned_variable(value: Node) -> Node | None:
    """The name of the variable, if this is the value in `os.environ[name] = value`, `setdefault` or `update`."""
    target, call = syntax.assigned_to(value), syntax.receiving_call(value)
    if target is not None and target.type == "subscript" and syntax.last_name(target.child(0)) == "environ":
        return syntax.field(target, "subscript")
    if call is not None and syntax.text_of(syntax.field(call, "function")).endswith("environ.setdefault"):
        return syntax.operands(syntax.parent_of(value))[0]
    holder = syntax.parent_of(value)
    call = syntax.receiving_call(syntax.parent_of(holder)) if holder.type == "pair" else call
    if call is not None and syntax.text_of(syntax.field(call, "function")).endswith("environ.update"):
        return holder.child(0) if holder.type in ("pair", "keyword_argument") else None
    return None

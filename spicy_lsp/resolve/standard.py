"""Functions of Python and of common settings libraries whose results can be followed."""

from contextlib import suppress

from spicy_lsp.resolve import attributes, classes, containers, environment, functions, strings
from spicy_lsp.resolve.guards import choice
from spicy_lsp.resolve.values import (
    Alt,
    Arguments,
    Class,
    Const,
    Dict,
    Entry,
    Frame,
    Opaque,
    Partial,
    Seq,
    only_constant,
    text_in,
    under,
)

_UNCHANGED = frozenset(
    {"copy.copy", "copy.deepcopy", "types.MappingProxyType", "iter", "tqdm.tqdm", "tqdm.auto.tqdm"}
    | {"pydantic.SecretStr", "httpx.URL", "yarl.URL", "list", "tuple", "set", "frozenset"}
)
_SERIALIZERS = frozenset({"json.dumps", "orjson.dumps", "ujson.dumps"})
_ENVIRONMENT = frozenset({"os.getenv", "decouple.config"})
_DECLARED_DEFAULTS = frozenset({"dataclasses.field", "pydantic.Field", "attrs.field", "attr.ib"})
_MENUS = frozenset(f"streamlit{area}.{widget}" for area in ("", ".sidebar") for widget in ("selectbox", "radio"))
_OPTIONS = frozenset({"typer.Option", "typer.Argument"})


def call(function: Opaque, arguments: Arguments, frame: Frame) -> list[Alt]:
    """Empty if the function is none of these."""
    path, origin = function.path, arguments.origin
    if path in _UNCHANGED:
        return arguments.alts(0)
    if path in _SERIALIZERS:
        return [_serialized(alt, arguments) for alt in arguments.alts(0)]
    if path in ("zip", "enumerate"):
        return _paired(arguments, frame, is_counted=path == "enumerate")
    if path == "random.choice":
        return _members(arguments.alts(0), arguments, frame)
    if path in _MENUS:
        return _members(arguments.alts(1, "options"), arguments, frame)
    if path == "typing.cast":
        return arguments.alts(1)
    if path in _ENVIRONMENT:
        default = arguments.alts(1, "default") or [Alt(Const(origin, None))]
        names = [(text_in(key.value), key.guard) for key in arguments.alts(0, "key")]
        found = [
            alt
            for name, guard in names
            for alt in under(
                environment.read(name, default, origin.node, frame) if name else [Alt(frame.unknown(origin.node))],
                guard,
            )
        ]
        return environment.cast(found, arguments, "cast")
    if path in environment.CONVERSIONS:
        return [environment.converted(alt, path) for alt in arguments.alts(0)]
    if path in ("dict", "types.SimpleNamespace"):
        merged = containers.merge(Dict(arguments.keywords.origin, {}), arguments.alts(0))
        return [Alt(containers.merge(merged, [Alt(arguments.keywords)]))]
    if path == "functools.partial" and arguments.positional.items:
        rest = functions.after(arguments, arguments.positional.items[0].holder.node)
        return [alt._replace(value=Partial(origin, alt.value, rest)) for alt in arguments.alts(0)]
    if path == "getattr" and (name := text_in(only_constant(arguments.alts(1)))):
        found = attributes.of_each(arguments.alts(0), name, origin.node, frame)
        return [alt for item in found for alt in _or_default(item, name, arguments.alts(2))]
    if path == "urllib.parse.urljoin":
        return _joined_url(arguments, frame)
    if path in _DECLARED_DEFAULTS:
        nothing = Arguments(origin, Seq(origin, []), Dict(origin, {}))
        factories = arguments.alts(None, "default_factory", "factory")
        made = [alt for factory in factories for alt in functions.result(factory.value, nothing, frame)]
        return made or arguments.alts(0, "default")
    if path in _OPTIONS:
        return environment.setting("", arguments.alts(0, "default"), frame.unknown(origin.node))
    return []


def _serialized(alt: Alt, arguments: Arguments) -> Alt:
    value = alt.value
    if isinstance(value, Dict):
        return alt._replace(value=strings.Serialized(value.origin, value.entries, value.is_open))
    return alt if isinstance(value, Opaque) else alt._replace(value=Opaque(arguments.origin, "?", arguments))


def _members(wholes: list[Alt], call: Arguments, frame: Frame) -> list[Alt]:
    each = ((containers.elements(whole.value, call.origin.node, frame), whole) for whole in wholes)
    return [alt for members, whole in each for alt in under(members, whole.guard, whole.trail)]


def _paired(arguments: Arguments, frame: Frame, *, is_counted: bool) -> list[Alt]:
    """`zip` of lists that are written out, or `enumerate` of anything."""
    origin, given = arguments.origin, [item.alts() for item in arguments.positional.items]

    def row(*cells: list[Alt]) -> Entry:
        return Entry(origin, None, [Alt(Seq(origin, [Entry(origin, None, cell) for cell in cells]))])

    if is_counted and given:
        members = _members(given[0], arguments, frame)
        return [Alt(Seq(origin, [row([Alt(frame.unknown(origin.node))], members).under(choice(origin))]))]
    columns = [alts[0].value for alts in given if len(alts) == 1]
    exact = [column.items for column in columns if isinstance(column, Seq) and column.is_exact]
    if not given or len(exact) < len(given):
        return []
    return [Alt(Seq(origin, [row(*(item.alts() for item in items)) for items in zip(*exact, strict=False)]))]


def _or_default(found: Alt, name: str, default: list[Alt]) -> list[Alt]:
    if not isinstance(found.value, Opaque) or not found.value.path.startswith(("?", "django.conf.")):
        return [found]
    return under(environment.setting("." + name, default, found.value.then("")), found.guard)


def _joined_url(arguments: Arguments, frame: Frame) -> list[Alt]:
    from urllib.parse import urljoin

    path = text_in(only_constant(arguments.alts(1)))
    alts = []
    for base in arguments.alts(0) if path else []:
        if (text := text_in(base.value)) is not None:
            with suppress(ValueError):
                alts.append(base._replace(value=Const(arguments.origin, urljoin(text, path))))
        else:
            parts = (base, Alt(Const(arguments.origin, f"/{path}".replace("//", "/"))))
            alts.append(base._replace(value=strings.joined(arguments.origin.node, parts, frame)))
    return alts


def enum_member(cls: Class, arguments: Arguments) -> list[Alt]:
    """Members of an enum stand for their values, so `Model(value)` is the value."""
    return arguments.alts(0) if classes.derives_from(cls, "Enum") else []

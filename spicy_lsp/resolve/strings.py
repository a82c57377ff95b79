"""String literals, f-strings, concatenation and the common string methods."""

import re

from tree_sitter import Node

from spicy_lsp.resolve.guards import ALWAYS, Guard, compatible
from spicy_lsp.resolve.values import Alt, Arguments, Const, Dict, Frame, Opaque, Seq, Value, only_constant, text_in
from spicy_lsp.source.syntax import field, operands, text_of

_MOST_CHARACTERS = 100_000
_MOST_COMBINATIONS = 32
PURE_METHODS = frozenset(
    {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "removeprefix", "removesuffix", "replace"}
    | {"startswith", "endswith", "split", "rsplit", "partition", "rpartition", "count", "find", "rfind"}
)
_KEEP_TEXT = frozenset({"strip", "lstrip", "rstrip", "encode", "get_secret_value"})
METHODS = PURE_METHODS | _KEEP_TEXT | {"format", "join"}
_PLACEHOLDER = re.compile(r"\{(\w*)\}")


class Serialized(Dict):
    """The JSON text of a dict: a request's body where it is posted, and a string anywhere else."""


def evaluate(node: Node, frame: Frame) -> list[Alt]:
    origin = frame.origin(node)
    pieces: list[list[Alt]] = []
    interpolated = False
    for string in operands(node) if node.type == "concatenated_string" else [node]:
        prefix = text_of(string.child(0)).lower() if string.child_count else "b"
        if "b" in prefix or "t" in prefix:
            return []
        for part in string.children:
            if part.type == "string_content":
                pieces.append([Alt(Const(origin, _unescaped(part, prefix)))])
            elif part.type == "interpolation":
                interpolated = True
                is_plain = part.child_count == 3
                pieces.append(frame.evaluate(field(part, "expression")) if is_plain else [Alt(frame.unknown(part))])
    if not interpolated:
        return [Alt(Const(origin, "".join(text_in(piece[0].value) or "" for piece in pieces)))]
    return _every_joining(node, pieces, frame)


def _unescaped(content: Node, prefix: str) -> str:
    text = text_of(content).replace("\r\n", "\n")
    if "f" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    if "r" in prefix or "\\" not in text:
        return text
    import warnings

    with warnings.catch_warnings(action="ignore"):
        return text.encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")


def _every_joining(node: Node, pieces: list[list[Alt]], frame: Frame) -> list[Alt]:
    combinations: list[tuple[Guard, tuple[Alt, ...]]] = [(ALWAYS, ())]
    for alts in pieces:
        if len(combinations) * len(alts) > _MOST_COMBINATIONS * 4 or len(combinations) > _MOST_COMBINATIONS:
            alts = [Alt(frame.unknown(node))]
        combinations = [
            (guard | alt.guard, (*parts, alt))
            for guard, parts in combinations
            for alt in alts
            if compatible(guard, alt.guard)
        ]
    return [Alt(joined(node, parts, frame), guard) for guard, parts in combinations]


def joined(node: Node, parts: tuple[Alt, ...], frame: Frame) -> Value:
    """A constant if every part is one; else an unknown string that remembers its parts."""
    values = [part.value for part in parts]
    texts = [str(value.value) for value in values if isinstance(value, Const)]
    if sum(map(len, texts)) > _MOST_CHARACTERS or sum(len(value.parts) for value in values) > _MOST_COMBINATIONS:
        return frame.unknown(node)
    flat = tuple(
        piece._replace(trail=part.trail + piece.trail) if part.value.parts else part
        for part in parts
        for piece in part.value.parts or (part,)
    )
    if len(texts) == len(values):
        return Const(frame.origin(node), "".join(texts), flat)
    unknowns = [value for value in values if isinstance(value, Opaque)]
    result = Opaque(
        frame.origin(node), "?" + " ".join(value.path for value in unknowns)[:200], (node.id, frame, *unknowns)
    )
    result.parts = flat
    if unknowns and all(value.overrides for value in unknowns):
        result.overrides = min(value.overrides for value in unknowns if value.overrides)
    return result


def outline(value: Value) -> str:
    """The text of a string, with a NUL for each unknown part."""
    if isinstance(value, Const):
        return str(value.value)
    return "".join(outline(part.value) for part in value.parts) or "\0"


def method(receiver: Alt, name: str, arguments: Arguments, frame: Frame) -> list[Alt] | None:
    """None if this is not a string method that can be followed."""
    text, call = text_in(receiver.value), arguments.origin
    if text is None:
        return [receiver] if name in _KEEP_TEXT and isinstance(receiver.value, Opaque | Serialized) else None
    if name == "format":
        return _format(text, arguments, frame)
    if name == "join":
        return _join(receiver, arguments, frame)
    given = [_plain(item.alts()) for item in arguments.positional.items]
    if name in PURE_METHODS and None not in given and not arguments.is_open and not arguments.keywords.entries:
        try:
            result = getattr(text, name)(*given)
        except (TypeError, ValueError):
            return None
        if isinstance(result, list | tuple):
            items = [frame.entry(call.node, None, call.node)._replace(value=[Alt(Const(call, x))]) for x in result]
            return [Alt(Seq(call, items), receiver.guard)]
        if result == text:
            return [receiver]
        return [Alt(Const(call, result), receiver.guard)] if len(str(result)) <= _MOST_CHARACTERS else None
    return [receiver] if name in ("encode", "get_secret_value") else None


def _plain(alts: list[Alt]) -> object:
    if len(alts) == 1 and isinstance(sequence := alts[0].value, Seq) and sequence.is_exact:
        return tuple(_plain(item.alts()) for item in sequence.items)
    constant = only_constant(alts)
    return constant.value if constant else None


def _join(separator: Alt, arguments: Arguments, frame: Frame) -> list[Alt] | None:
    given = arguments.alts(0)
    if len(given) != 1 or not isinstance(listed := given[0].value, Seq) or not listed.is_exact:
        return None
    pieces = [alts for item in listed.items for alts in ([separator], item.alts())][1:]
    return _every_joining(arguments.origin.node, pieces, frame) if len(pieces) < _MOST_COMBINATIONS else None


def _format(template: str, arguments: Arguments, frame: Frame) -> list[Alt] | None:
    pieces = []
    for index, piece in enumerate(_PLACEHOLDER.split(template)):
        if index % 2:
            position = int(piece) if piece.isdecimal() else None if piece else index // 2
            pieces.append(arguments.alts(position, piece))
        elif "{" in piece or "}" in piece:
            return None
        else:
            pieces.append([Alt(Const(arguments.origin, piece))])
    return _every_joining(arguments.origin.node, pieces, frame) if all(pieces) else None

"""Parsing with tree-sitter, reusing the previous tree where the text is the same."""

from collections.abc import Callable
from typing import NamedTuple

import tree_sitter_python
from tree_sitter import Language, Parser, Tree

_PARSER = Parser(Language(tree_sitter_python.language()))


class Change(NamedTuple):
    start: int
    old_end: int
    new_end: int


class Parsed(NamedTuple):
    code: bytes
    tree: Tree


def parse(code: bytes, previous: Parsed | None = None) -> Parsed:
    if previous is None:
        return Parsed(code, _PARSER.parse(code))
    change = difference(previous.code, code)
    edited = previous.tree.copy()
    start = _point(code, change.start)
    edited.edit(*change, start, _point(previous.code, change.old_end), _point(code, change.new_end))
    return Parsed(code, _PARSER.parse(code, edited))


def difference(old: bytes, new: bytes) -> Change:
    """The one range outside which both texts are the same."""
    shorter = min(len(old), len(new))
    view = memoryview(new)
    head = _matching(shorter, lambda low, high: old.startswith(view[low:high], low))
    tail = _matching(
        shorter - head, lambda low, high: old.startswith(view[len(new) - high : len(new) - low], len(old) - high)
    )
    return Change(head, len(old) - tail, len(new) - tail)


def _matching(limit: int, same: Callable[[int, int], bool]) -> int:
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        if same(low, middle):
            low = middle
        else:
            high = middle - 1
    return low


def _point(code: bytes, offset: int) -> tuple[int, int]:
    return code.count(b"\n", 0, offset), offset - code.rfind(b"\n", 0, offset) - 1

"""Parsing with tree-sitter, reusing the previous tree where the text is the same."""

import re
from collections.abc import Callable
from typing import NamedTuple

import tree_sitter_python
from tree_sitter import Language, Parser, Tree

_PARSER = Parser(Language(tree_sitter_python.language()))
_DEFINITION = re.compile(rb"\n[ \t]*(?:def|class|async|@)")
_MOST_REACH = 3000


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
    start, old_end, new_end = difference(previous.code, code)
    # After an edit next to an indent or a dedent, tree-sitter discards the next subtree, which can be half the file.
    # That is rarer if the edit seems to reach into the next definition.
    if following := _DEFINITION.search(code, new_end, new_end + _MOST_REACH):
        old_end, new_end = old_end + following.end() - new_end, following.end()
    edited, row = previous.tree.copy(), code.count(b"\n", 0, start)

    def point(text: bytes, offset: int) -> tuple[int, int]:
        return row + text.count(b"\n", start, offset), offset - text.rfind(b"\n", 0, offset) - 1

    edited.edit(start, old_end, new_end, point(code, start), point(previous.code, old_end), point(code, new_end))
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

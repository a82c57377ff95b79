"""Replacements of byte ranges."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from spicy_lsp.source.text import encode


class Edit(NamedTuple):
    path: str
    start: int
    end: int
    text: str


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Without repeats. Insertions at one place keep their order, and come before a replacement there."""
    return sorted(dict.fromkeys(edits), key=lambda edit: edit[:3])


def overlap(edits: Iterable[Edit]) -> bool:
    return any(first.path == second.path and first.end > second.start for first, second in pairwise(in_order(edits)))


def by_path(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    grouped: dict[str, list[Edit]] = {}
    for edit in in_order(edits):
        grouped.setdefault(edit.path, []).append(edit)
    return grouped


def apply(data: bytes, edits: Iterable[Edit], base: int = 0) -> bytes:
    """`base` is the offset at which `data` starts."""
    pieces = []
    kept_from = 0
    for edit in in_order(edits):
        pieces += [data[kept_from : edit.start - base], encode(edit.text)]
        kept_from = edit.end - base
    return b"".join([*pieces, data[kept_from:]])

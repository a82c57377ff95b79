"""Unified diffs of changed sources, with keys masked."""

from collections.abc import Iterable
from difflib import unified_diff

from spicy_lsp.cli.terminal import paint, relative
from spicy_lsp.source.secrets import printable, redacted
from spicy_lsp.source.source import Source
from spicy_lsp.source.text import decode

_STYLES = {"+": "added", "-": "removed", "@": "hint"}


def print_diff(old: Source, new: Source, secrets: Iterable[str] = ()) -> None:
    for (cell, _, old_text), (_, _, new_text) in zip(old.parts(), new.parts(), strict=True):
        name = relative(old.path) + (f":cell {cell}" if cell else "")
        before, after = (list(map(decode, text.splitlines())) for text in (old_text, new_text))
        for number, line in enumerate(unified_diff(before, after, name, name, lineterm="")):
            style = "bold" if number < 2 else _STYLES.get(line[0])
            shown = line if number < 2 else redacted(line, secrets)
            print(paint(shown, style) if style else printable(shown))

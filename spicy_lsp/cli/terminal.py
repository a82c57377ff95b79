"""Colour, tables, progress and messages. Text from files or the catalog never reaches the terminal as controls."""

import os
import sys
import time
from collections.abc import Sequence
from typing import TextIO

from spicy_lsp.source.secrets import printable

_STYLES = {"error": "1;31", "warning": "1;33", "information": "1;34", "hint": "1;36", "bold": "1", "dim": "2"}
_STYLES |= {"removed": "31", "added": "32"}


def paint(text: str, style: str, stream: TextIO | None = None) -> str:
    is_coloured = not os.environ.get("NO_COLOR") and (os.environ.get("FORCE_COLOR") or (stream or sys.stdout).isatty())
    return f"\x1b[{_STYLES[style]}m{printable(text)}\x1b[0m" if is_coloured else printable(text)


def say(message: str, style: str | None = None) -> None:
    # Keeps the order where both streams go to one log.
    sys.stdout.flush()
    print(paint(message, style, sys.stderr) if style else printable(message), file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("x") else "s")


def relative(path: str) -> str:
    # On Windows a path on another drive has no relative form.
    return os.path.relpath(path) if os.path.splitdrive(path)[0] == os.path.splitdrive(os.getcwd())[0] else path


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [min(max(map(len, column)), 60) for column in zip(header, *rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows)]
    print(paint(lines[0], "bold"), *map(printable, lines[1:]), sep="\n")


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2))


class Progress:
    """Shown on a terminal, once a run has taken half a second."""

    def __init__(self, doing: str = "Checking", things: str = "files") -> None:
        self._doing, self._things = doing, things
        self._next = time.monotonic() + 0.5 if sys.stderr.isatty() else float("inf")
        self._is_shown = False

    def __call__(self, done: int, total: int) -> None:
        if done == total and self._is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        elif done < total and time.monotonic() > self._next:
            self._next, self._is_shown = time.monotonic() + 0.1, True
            print(f"\r{self._doing} {done:,} of {total:,} {self._things}", end="", file=sys.stderr, flush=True)

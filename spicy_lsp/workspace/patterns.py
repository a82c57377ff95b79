"""Globs in the syntax of `.gitignore`."""

import os
from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=256)
def _compiled(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(patterns)
    return lambda path: spec.check_file(path).include


def verdict(patterns: tuple[str, ...], folder: str, path: str) -> bool | None:
    """None where no pattern applies. A folder's path ends in a separator."""
    prefix = os.path.join(folder, "")
    if not patterns or not path.startswith(prefix):
        return None
    return _compiled(patterns)(path.removeprefix(prefix).replace(os.sep, "/"))


def matches(patterns: tuple[str, ...], folder: str, path: str) -> bool:
    return bool(verdict(patterns, folder, path))

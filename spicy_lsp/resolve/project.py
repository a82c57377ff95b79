"""What the resolver needs from the world outside one file."""

from collections.abc import Mapping
from typing import Protocol

from spicy_lsp.source.source import Source


class Project(Protocol):
    @property
    def root(self) -> str: ...

    def source(self, path: str) -> Source | None:
        """The editor's buffer if there is one, else the file."""

    def exists(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def sources_with(self, word: str) -> list[Source] | None:
        """Every file that contains a word; None if they are too many to search."""

    def dotenv(self, near: str) -> Mapping[str, str]:
        """The nearest `.env` at or above a file, less its secrets."""

    def package_version(self, name: str) -> tuple[int, ...] | None:
        """From the project's virtual environment, lock file or pinned requirements."""

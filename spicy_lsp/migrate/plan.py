"""What a migration is asked for, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from spicy_lsp.catalog.models import Model
from spicy_lsp.source.draft import Draft
from spicy_lsp.source.edits import Edit
from spicy_lsp.source.source import Origin


class Choices(NamedTuple):
    models: Mapping[str, str] = {}
    fallback: str | None = None
    """For every model with no twin."""
    dropped: frozenset[str] = frozenset()


class Note(NamedTuple):
    at: Origin
    text: str


@dataclass
class Move:
    """The plan for one client. With any blocker, none of it is carried out."""

    client: Origin
    service: str
    draft: Draft = field(default_factory=Draft)
    models: dict[str, Model] = field(default_factory=dict)
    changes: list[Note] = field(default_factory=list)
    to_do: list[Note] = field(default_factory=list)
    """What the owner must still set for the moved client to work."""
    blockers: list[Note] = field(default_factory=list)
    needs_editing: bool = False
    """Whether the owner must change the code first, so that there is no point in offering models."""
    candidates: dict[str, list[Model]] = field(default_factory=dict)
    """For each model that needs a choice, the best first."""
    droppable: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    old_keys: set[str] = field(default_factory=set)
    """The names under which it used to find its key."""
    model_places: set[tuple[Origin, str | None]] = field(default_factory=set)
    """Models whose other uses have been looked at, each with its new spelling."""

    def block(self, at: Origin, text: str, *, by_choice: bool = False) -> None:
        """`by_choice` where another model or `--drop` may lift it."""
        self.blockers.append(Note(at, text))
        self.needs_editing |= not by_choice

    def sort_notes(self) -> None:
        """Into the order of the source, and each once for a line."""
        for notes in (self.changes, self.to_do, self.blockers):
            firsts: dict[tuple[str, int, str], Note] = {}
            for note in notes:
                firsts.setdefault((*_line(note.at), note.text), note)
            notes[:] = sorted(firsts.values(), key=lambda note: _line(note.at))


def _line(place: Origin) -> tuple[str, int]:
    return place.source.path, place.source.text.line_of(place.node.start_byte)


class Plan(NamedTuple):
    moved: list[Move]
    left: list[Move]
    edits: list[Edit]

"""Keeps the results of searching a whole text across edits, so that only what changed is searched again."""

from typing import NamedTuple

from tree_sitter import Node

_MOST_EDITS_UNUSED = 8


class Damage(NamedTuple):
    """The whole units that differ between two versions. Everything after them moved by `shift`."""

    start: int
    old_end: int
    shift: int

    def joined_with(self, start: int, end: int) -> tuple[int, int]:
        """One range of the new text that covers both the damage and a range of the old text."""
        return min(start, self.start), max(end, self.old_end) + self.shift


class Carried(NamedTuple):
    places: list[tuple[int, int, str]]
    """The start, end and type of each node that was found outside `unsearched`."""
    unsearched: tuple[int, int] | None = None
    edits_unused: int = 0

    @classmethod
    def of(cls, nodes: list[Node]) -> "Carried":
        return cls([(*node.byte_range, node.type) for node in nodes])

    def after(self, damage: Damage) -> "Carried | None":
        if self.edits_unused >= _MOST_EDITS_UNUSED:
            return None
        low, high = damage.joined_with(*self.unsearched or damage[:2])
        shift = damage.shift
        places = [place for place in self.places if place[0] < low]
        places += [(start + shift, end + shift, kind) for start, end, kind in self.places if start + shift >= high]
        return Carried(places, (low, high), self.edits_unused + 1)

    def nodes(self, root: Node) -> list[Node]:
        found = []
        for start, end, kind in self.places:
            node = root.descendant_for_byte_range(start, end)
            while node is not None and node.type != kind:
                node = node.parent
            found += [node] if node else []
        return found

"""After an edit, drops the reports that it can have changed, and moves the rest."""

from collections.abc import Iterator, Mapping

from spicy_lsp.clients import sites
from spicy_lsp.resolve.resolver import Search, searches_that_find
from spicy_lsp.rules import suppression
from spicy_lsp.source.carried import Damage
from spicy_lsp.source.files import MOST_SOURCE_BYTES
from spicy_lsp.source.source import Origin, Source
from spicy_lsp.source.text import decode
from spicy_lsp.workspace.reports import FileReport

EVERYTHING = Damage(0, 1 << 62, 0)


def invalidate(reports: Mapping[str, FileReport], path: str, old: Source | None, new: Source | None) -> None:
    """`old` is None where it is not known, and `new` where the file is gone."""
    new = new if new and len(new.text.data) <= MOST_SOURCE_BYTES else None
    damage = _damage(old, new) if old and new and old.is_parsed else EVERYTHING
    end = damage.old_end + damage.shift
    searches = set().union(*(site.searches for report in reports.values() for site in report.sites))
    hit = set(_hits(searches, new, damage.start, end)) if new and searches else set()
    if old and damage is not EVERYTHING:
        hit.update(_hits(searches, old, damage.start, damage.old_end))
    own = reports.get(path)
    if own:
        own.unscanned = [damage.joined_with(*waiting) for waiting in own.unscanned]
        # The next unit begins where the damage ends, and a site that starts there is dropped too.
        own.unscanned.append((damage.start, new.unit_at(end)[1] if new and damage is not EVERYTHING else end))
    for report in reports.values():
        kept = []
        for site in report.sites:
            is_stale = is_inside = False
            if path in site.reads:
                is_stale = damage is EVERYTHING or site.read_within(path, damage)
                is_inside = report is own and damage.start <= site.span.start <= damage.old_end
                site.move(path, damage)
            if not is_stale and not is_inside and hit.isdisjoint(site.searches):
                kept.append(site)
            elif not is_inside:
                report.unscanned.append(site.span[1:])
        report.sites = kept


def _hits(searches: set[Search], source: Source, start: int, end: int) -> Iterator[Search]:
    text = decode(source.text.data[start:end])
    present = [search for search in searches if search.word in text]
    for finder, word in {search[:2] for search in present if search.path in (None, source.path)}:
        for node in finder(source, word, start, min(end, len(source.text.data))):
            yield from searches_that_find(finder, word, Origin(source, node))


def _damage(old: Source, new: Source) -> Damage:
    damage = new.damage_since(old)
    ranges = ((old, damage.start, damage.old_end), (new, damage.start, damage.old_end + damage.shift))
    before, after = (set(sites.names_defined(*one)) for one in ranges)
    comments = [source.text.data.count(suppression.MARK, start, end + 200) for source, start, end in ranges]
    if before != after or any(comments):
        return EVERYTHING
    if "vocabulary" in old.searches:
        new.searches["vocabulary"] = old.searches["vocabulary"]
    return damage

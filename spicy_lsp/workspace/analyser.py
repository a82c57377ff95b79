"""Decides how far each call of a file is followed. SpicyAPI's are followed in full; others only as far as is needed."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from spicy_lsp.catalog.models import Catalog
from spicy_lsp.clients import sites
from spicy_lsp.clients.requests import PACKAGES, SERVICE, SERVICE_AND_MODEL
from spicy_lsp.resolve.resolver import Focus, Resolver, Search
from spicy_lsp.source.source import Origin, Source
from spicy_lsp.workspace import signs
from spicy_lsp.workspace.analysis import Analysis
from spicy_lsp.workspace.project import Project
from spicy_lsp.workspace.reports import FileReport, SiteReport
from spicy_lsp.workspace.settings import Settings

_log = logging.getLogger(__name__)


@dataclass
class Analyser:
    source: Source
    project: Project
    settings: Settings
    catalog: Catalog
    needs_all_models: bool
    is_open: bool
    is_interrupted: Callable[[], bool] = bool

    def update(self, report: FileReport, unscanned: tuple[int, int] | None, stale: list[SiteReport]) -> None:
        """Checks the new calls in a range, and some old ones again. An interruption keeps those that were done."""
        current = {site.span: site for site in report.sites}
        try:
            for call, callee in sites.candidates(self.source, *unscanned) if unscanned else ():
                if (span := Origin(self.source, call).span) not in current:
                    current[span] = self._report(call, callee)
            for site in stale:
                if found := sites.candidate_at(self.source, site.span):
                    current[site.span] = self._report(*found)
                else:
                    del current[site.span]
        finally:
            report.sites = [current[span] for span in sorted(current)]

    def _report(self, call: Node, callee: Node) -> SiteReport:
        try:
            return (self._without_spicyapi(call, callee) or self.with_model(call, callee)).report()
        except Exception:
            _log.exception("A call in %s could not be checked", self.source.path)
            return SiteReport(Origin(self.source, call).span)

    def in_full(self, call: Node, callee: Node) -> Analysis:
        return self._analysis(call, callee, self._resolver(None))

    def with_model(self, call: Node, callee: Node) -> Analysis:
        analysis = self._analysis(call, callee, self._resolver(SERVICE_AND_MODEL))
        if not analysis.goes_to_spicyapi:
            return analysis
        analysis.resolver.focus = None
        return self.in_full(call, callee) if analysis.resolver.has_skimmed else analysis

    def _without_spicyapi(self, call: Node, callee: Node) -> Analysis | None:
        """A quick look, which is enough in a project where no call can get more than a hint."""
        project = self.project
        if project.is_known_to_use_spicyapi or self.settings.hosts or self.source.find(signs.find, ""):
            return None
        resolver = self._quick_resolver() if self.is_open or self.needs_all_models else self._shared_resolver
        analysis = self._analysis(call, callee, resolver)
        # What was skipped can matter only if the project names SpicyAPI somewhere.
        project.is_known_to_use_spicyapi = analysis.goes_to_spicyapi or (
            resolver.has_skimmed and project.has_signs_of_spicyapi(self.source.path)
        )
        if resolver.has_skimmed:
            resolver.searches.add(Search(signs.find, ""))
        return None if project.is_known_to_use_spicyapi else analysis

    @cached_property
    def _shared_resolver(self) -> Resolver:
        """Saves repeating what the calls have in common, but then an edit to anything that one read rechecks all."""
        return self._quick_resolver()

    def _quick_resolver(self) -> Resolver:
        return self._resolver(SERVICE_AND_MODEL if self.needs_all_models else SERVICE)

    def _resolver(self, focus: Focus | None) -> Resolver:
        resolver = Resolver(self.project, PACKAGES, focus)
        resolver.is_interrupted = self.is_interrupted
        return resolver

    def _analysis(self, call: Node, callee: Node, resolver: Resolver) -> Analysis:
        return Analysis(Origin(self.source, call), callee, resolver, self.settings, self.catalog)

"""Brings the catalog up to date without keeping the user waiting."""

from collections.abc import Collection

from spicy_lsp.catalog.store import Store
from spicy_lsp.cli.terminal import say

_WAIT_SECONDS = 3


def refresh_catalog(store: Store, used: Collection[str] = (), *, force: bool = False) -> bool:
    """Returns whether the catalog changed."""
    before = store.catalog
    if force:
        store.refresh(used, force=True)
    elif store.is_due(used):
        store.refresh(used, seconds=_WAIT_SECONDS)
    if store.problem:
        say(f"warning: {store.problem.message}", "warning")
    return store.catalog is not before

"""Opens a program in which `‸` marks the cursor."""

from spicy_lsp.catalog import prices
from spicy_lsp.catalog.snapshot import bundled
from spicy_lsp.catalog.store import Store
from spicy_lsp.source.source import Source
from spicy_lsp.source.text import Text
from spicy_lsp.workspace.workspace import Workspace


def price_of(model_id):
    return prices.price_label(bundled().find(model_id))


def opened(folder, marked, catalog=None):
    """The workspace, the source and the cursor's offset."""
    store = Store(offline=True)
    store.catalog = catalog or store.catalog
    workspace = Workspace(store, [str(folder)], {})
    source = Source(str(folder / "app.py"), Text(marked.replace("‸", "").encode()))
    workspace.set_buffer(source)
    return workspace, source, marked.encode().find("‸".encode())

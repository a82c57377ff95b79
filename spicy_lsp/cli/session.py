"""What `check`, `calls` and `migrate` share: finding the files, checking them, and refreshing the catalog."""

import gc
import os
from argparse import Namespace
from collections.abc import Collection, Mapping
from typing import Any

from spicy_lsp.catalog.store import Store
from spicy_lsp.cli import parallel
from spicy_lsp.cli.main import UsageError
from spicy_lsp.cli.terminal import relative, say
from spicy_lsp.source import files
from spicy_lsp.source.cells import cell_at
from spicy_lsp.source.files import FileError
from spicy_lsp.source.source import Source
from spicy_lsp.workspace import discovery
from spicy_lsp.workspace.workspace import Workspace

_CATALOG_WAIT_SECONDS = 3


def refresh_catalog(store: Store, used: Collection[str] = (), *, force: bool = False) -> bool:
    """Returns whether the catalog changed."""
    before = store.catalog
    if force:
        store.refresh(used, force=True)
    elif store.is_due(used):
        store.refresh(used, seconds=_CATALOG_WAIT_SECONDS)
    if store.problem:
        say(f"warning: {store.problem.message}", "warning")
    return store.catalog is not before


class Session:
    def __init__(self, options: Namespace, overrides: Mapping[str, Any] | None = None) -> None:
        given = [os.path.abspath(path) for path in options.paths if path != "-"]
        folders = [path for path in given if os.path.isdir(path)]
        self.workspace = Workspace(Store(offline=options.offline), folders or [os.getcwd()], overrides or {})
        found = []
        for path in given:
            if not os.path.exists(path):
                raise UsageError(f"{relative(path)}: no such file or folder")
            found += sorted(discovery.walk(path)) if path in folders else [path]
        # A link and its target are one file.
        links = {path: os.path.realpath(path) for path in found if os.path.islink(path)}
        targets = {os.path.realpath(path) for path in found if path not in links} if links else set()
        self.paths = list(dict.fromkeys(path for path in found if links.get(path) not in targets))
        self.read_settings()
        gc.freeze()
        gc.set_threshold(100_000, 10, 10)
        gc.enable()

    def read_settings(self) -> None:
        layout = self.workspace.layout
        for path in self.paths:
            layout.settings(path)
        for error in layout.errors.values():
            raise UsageError(str(error))

    def check(self) -> None:
        workspace = self.workspace
        parallel.check(workspace, self.paths)
        used = workspace.models_in_use()
        if used is not None and refresh_catalog(workspace.store, used):
            workspace.reports.clear()
            parallel.check(workspace, self.paths)

    def position(self, path: str, offset: int) -> tuple[int, int, int | None]:
        """The line and column, from 1, and the number of the notebook cell that they are in."""
        source = self.workspace.layout.project(path).source(path)
        if source is None:
            return 1, 1, None
        line, column = source.text.position(offset, "utf-32")
        if not source.cells:
            return line + 1, column + 1, None
        cell = cell_at(source.cells, offset)
        return line - source.text.line_of(cell.start) + 1, column + 1, int(cell.key)

    def place(self, path: str, offset: int, *, column: bool = False) -> str:
        line, at, cell = self.position(path, offset)
        return f"{relative(path)}{f':cell {cell}' if cell else ''}:{line}{f':{at}' if column else ''}"

    def write(self, changed: Mapping[str, Source]) -> None:
        try:
            contents = {}
            for path, source in changed.items():
                raw = files.read_bytes(path)
                if self.workspace.disk.has_changed(path):
                    raise FileError(f"{relative(path)} changed after it was read. No file was changed.")
                contents[path] = raw, files.dump(source, raw)
            files.replace_files(contents)
        except (FileError, UnicodeError) as error:
            raise UsageError(str(error)) from None

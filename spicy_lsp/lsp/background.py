"""What the server does between messages: publish, check unopened files, notice changes, refresh the catalog."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from spicy_lsp.lsp.diagnostics import Diagnostics
from spicy_lsp.lsp.progress import Progress
from spicy_lsp.lsp.state import Server
from spicy_lsp.workspace import discovery
from spicy_lsp.workspace.project import MOST_FILES

_POLL_SECONDS = 1.0
_QUIET_SECONDS = 0.05
_FEW_FILES = 200


class Background:
    def __init__(self, server: Server) -> None:
        self.diagnostics = Diagnostics(server)
        self.edited: str | None = None
        """The document, if editing it is all that happened since diagnostics were published."""
        self._server = server
        self._published = 0
        self._polled = self._changed = 0.0
        self._scan: Iterator[None] | None = None
        self._scanned = -1
        self._is_fetching = False
        self._editor_was_seen = False

    def note_change(self, edited: str | None = None) -> None:
        self.edited = edited if self._published == self._server.revision or self.edited == edited else None
        self._server.revision += 1
        self._changed = time.monotonic()

    def poll(self, *, only_if_cheap: bool = False) -> None:
        """Not every editor reports changes to files."""
        stamps = self._server.core.disk.stamps
        is_typing = self._published != self._server.revision or time.monotonic() - self._changed < _QUIET_SECONDS
        if only_if_cheap and (len(stamps) > _FEW_FILES or (is_typing and self.edited)):
            return
        if self._server.core.notice_disk_changes(stamps):
            self.note_change()
        self._polled = time.monotonic()

    def work(self) -> float:
        """Does one short piece of work. Returns how long to wait for a message before the next."""
        server = self._server
        if self._published != server.revision:
            self._publish()
        if (quiet := time.monotonic() - self._changed) < _QUIET_SECONDS:
            return _QUIET_SECONDS - quiet
        if self._scanned != server.core.generation:
            self._scanned, self._scan = server.core.generation, self._check_unopened()
        if self._scan is not None:
            if next(self._scan, StopIteration) is StopIteration:
                self._scan = None
            return 0
        self._leave_if_orphaned()
        if time.monotonic() - self._polled >= _POLL_SECONDS * max(1, len(server.core.disk.stamps) / 2000):
            self.poll()
        if any(site.records for site in server.core.all_sites()):
            self.refresh_catalog()
        return _POLL_SECONDS if self._published == server.revision else 0

    def _publish(self) -> None:
        server = self._server
        self._published = server.revision
        self.diagnostics.publish(self.edited)
        for error in server.core.layout.errors.values():
            server.say_once(f"{error}. The file's settings are not used.")
        if self.edited is None and server.supports("workspace.inlay_hint.refresh_support") and server.documents.paths:
            server.ask(types.WORKSPACE_INLAY_HINT_REFRESH, None)

    def _check_unopened(self) -> Iterator[None]:
        server, paths = self._server, list[str]()
        for folder in server.core.layout.folders if server.switches["workspace-diagnostics"] else ():
            for path in islice(discovery.walk(folder, server.core.disk.watch_folder), MOST_FILES):
                paths += [path] if path.endswith(".py") else []
                yield
        if not paths:
            return
        progress = Progress(server, "Checking SpicyAPI calls")
        try:
            for done, path in enumerate(paths, 1):
                server.core.check(path)
                progress(done, len(paths))
                yield
        finally:
            progress.end()
            self.note_change()

    def refresh_catalog(self, *, force: bool = False) -> None:
        server, store = self._server, self._server.core.store
        used = server.core.models_in_use() or set()
        if self._is_fetching or store.offline or not (force or store.is_due(used)):
            return
        self._is_fetching, before = True, store.catalog

        def finish() -> None:
            self._is_fetching = False
            if store.catalog is not before:
                server.core.reset()
                self.note_change()
            if store.problem and force:
                server.show(store.problem.message)
            elif store.problem:
                advice = " Set a valid key and restart the server." if store.problem.key_rejected else ""
                server.say_once(store.problem.message + advice, quietly=not advice)
            server.protocol.tell("spicy-lsp/status", server.status())

        def fetch() -> None:
            try:
                store.refresh(used, force=force)
            finally:
                server.events.put(finish)

        threading.Thread(target=fetch, daemon=True).start()

    def _leave_if_orphaned(self) -> None:
        """An editor in another container is never seen. On Windows, the end of the input is the only sign."""
        editor = self._server.process_id
        if editor and editor > 0 and sys.platform != "win32":
            try:
                os.kill(editor, 0)
            except ProcessLookupError:
                if self._editor_was_seen:
                    sys.exit(1)
            except (PermissionError, OverflowError):
                pass
            else:
                self._editor_was_seen = True

"""Checks many files, on every core where that pays."""

import os
import sys

from spicy_lsp.cli.terminal import Progress
from spicy_lsp.workspace.disk import Stamp
from spicy_lsp.workspace.reports import FileReport
from spicy_lsp.workspace.workspace import Workspace

_FILES_PER_PROCESS = 60
_MOST_PROCESSES = 8


def check(workspace: Workspace, paths: list[str]) -> None:
    # Only on Linux is a fork both cheap and safe; a fresh interpreter would cost more than it saves.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = max(1, min(cores, _MOST_PROCESSES, len(paths) // _FILES_PER_PROCESS))
    children = [_start(workspace, paths[index::count]) for index in range(1, count)]
    own, progress = paths[::count], Progress()
    for done, path in enumerate(own, 1):
        workspace.check(path)
        progress(len(paths) * done // len(own), len(paths))
    for child in children:
        _collect(workspace, *child)
    # This keeps the order of the paths, and makes up for a process that died.
    workspace.reports = {path: workspace.check(path) for path in paths}


def _start(workspace: Workspace, paths: list[str]) -> tuple[int, int]:
    import pickle

    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return process, reading
    try:
        reports = {path: workspace.check(path) for path in paths}
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps((reports, workspace.disk.stamps)))
        os._exit(0)
    finally:
        os._exit(1)


def _collect(workspace: Workspace, process: int, reading: int) -> None:
    import pickle

    with open(reading, "rb") as pipe:
        data = pipe.read()
    if os.waitpid(process, 0)[1] == 0:
        result: tuple[dict[str, FileReport], dict[str, Stamp]] = pickle.loads(data)
        workspace.reports |= result[0]
        workspace.disk.stamps = result[1] | workspace.disk.stamps

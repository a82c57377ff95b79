"""Does long runs of work on every core, where that pays."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from spicy_lsp.cli.terminal import Progress
from spicy_lsp.workspace.disk import Disk, Stamp

Item = TypeVar("Item")
Result = TypeVar("Result")
_ITEMS_PER_PROCESS = 60
_MOST_PROCESSES = 8


def results(work: Callable[[Item], Result], items: Sequence[Item], disk: Disk, progress: Progress) -> list[Result]:
    """In the order of the items. `disk` learns of the files that the other processes read."""
    # Only on Linux is a fork both cheap and safe; a fresh interpreter would cost more than it saves.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = max(1, min(cores, _MOST_PROCESSES, len(items) // _ITEMS_PER_PROCESS))
    children = [_start(work, items[index::count], disk) for index in range(1, count)]
    own = items[::count]
    shares: list[list[Result]] = [[]]
    for done, item in enumerate(own, 1):
        shares[0].append(work(item))
        progress(len(items) * done // len(own), len(items))
    for index, child in enumerate(children, 1):
        # The work of a process that died is done again here.
        shares.append(_collect(*child, disk) or list(map(work, items[index::count])))
    return [shares[index % count][index // count] for index in range(len(items))]


def _start(work: Callable[[Item], Result], items: Sequence[Item], disk: Disk) -> tuple[int, int]:
    import pickle

    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return process, reading
    try:
        done = list(map(work, items))
        with open(writing, "wb") as pipe:
            pipe.write(pickle.dumps((done, disk.stamps)))
        os._exit(0)
    finally:
        os._exit(1)


def _collect(process: int, reading: int, disk: Disk) -> list[Result]:
    import pickle

    with open(reading, "rb") as pipe:
        data = pipe.read()
    if os.waitpid(process, 0)[1]:
        return []
    done: tuple[list[Result], dict[str, Stamp]] = pickle.loads(data)
    disk.stamps = done[1] | disk.stamps
    return done[0]

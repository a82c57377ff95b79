"""Reads messages from standard input on a thread of its own, so that the main one is free between them."""

import threading
from collections.abc import Callable
from typing import BinaryIO


def listen(stream: BinaryIO, deliver: Callable[[bytes | None], None]) -> None:
    """Delivers each message's body, and then None. pygls's reader loses its place at a lower-case header."""

    def read() -> None:
        length = None
        while line := stream.readline():
            name, _, value = line.lower().rpartition(b":")
            if name.endswith(b"content-length") and value.strip().isdigit() and len(value) < 13:
                length = int(value)
            elif not line.strip() and length is not None:
                deliver(stream.read(length))
                length = None
        deliver(None)

    threading.Thread(target=read, daemon=True).start()

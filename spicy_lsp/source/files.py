"""Reading sources from the disk, and replacing files all together or not at all."""

import io
import os
from collections.abc import Iterable, Mapping

from spicy_lsp.source import cells
from spicy_lsp.source.edits import Edit, apply
from spicy_lsp.source.source import Source
from spicy_lsp.source.text import Text, decode, encode

MOST_SOURCE_BYTES = 5_000_000


class FileError(Exception):
    """A file cannot be read or written; the message is the cause."""


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise FileError(error.strerror) from error


def check_size(data: bytes) -> None:
    if len(data) > MOST_SOURCE_BYTES:
        raise FileError(f"it holds {len(data) / 1e6:.1f} MB of Python; the limit is {MOST_SOURCE_BYTES / 1e6:.0f} MB")


def load(path: str, raw: bytes) -> Source:
    try:
        content = raw.decode(_encoding(raw))
        if path.endswith(".ipynb"):
            from spicy_lsp.source import ipynb

            source = Source(path, *cells.join(ipynb.code_cells(content)))
        else:
            source = Source(path, Text(encode(content)))
    except (SyntaxError, ValueError, LookupError) as error:
        raise FileError(str(error)) from error
    check_size(source.text.data)
    return source


def edited(source: Source, edits: Iterable[Edit]) -> Source:
    if not source.cells:
        return Source(source.path, Text(apply(source.text.data, edits)), previous=source)
    pending = list(edits)
    contents = (
        (key, apply(source.text.data[start:end], (edit for edit in pending if start <= edit.start <= end), start))
        for key, start, end in source.cells
    )
    return Source(source.path, *cells.join(contents), previous=source)


def dump(source: Source, raw: bytes) -> bytes:
    """The bytes of a file that held `raw` and now holds `source`."""
    if source.cells:
        from spicy_lsp.source import ipynb

        document = raw.decode(_encoding(raw))
        contents = {(key, content) for key, _, content in source.parts() if key}
        content = ipynb.with_cells(document, dict(contents - set(ipynb.code_cells(document))))
    else:
        content = decode(source.text.data)
    return content.encode(_encoding(raw))


def _encoding(raw: bytes) -> str:
    import tokenize

    return tokenize.detect_encoding(io.BytesIO(raw).readline)[0]


def replace_files(contents: Mapping[str, tuple[bytes, bytes]]) -> None:
    """Replaces each path's old bytes with its new ones. On any failure, every file keeps its old bytes."""
    done: list[str] = []
    try:
        for path, (old, _) in contents.items():
            if read_bytes(path) != old:
                raise FileError("it changed after it was read")
            if not os.access(path, os.W_OK):
                raise FileError("it is read-only")
        for path, (_, new) in contents.items():
            write_atomically(path, new)
            done.append(path)
    except BaseException as error:
        for written in done:
            write_atomically(written, contents[written][0])
        if isinstance(error, OSError | FileError):
            raise FileError(f"cannot write {path}: {error}. No file was changed.") from error
        raise


def write_atomically(path: str, data: bytes) -> None:
    """Keeps the mode of an existing file, and writes through a symbolic link."""
    import shutil
    import tempfile

    target = os.path.realpath(path)
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(target), prefix=".spicy-lsp-")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
        if os.path.exists(target):
            shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise

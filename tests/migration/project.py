"""A project as data. Its entry point is `main.py`."""

from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from tests.wire.product import pin_sdks


@dataclass(frozen=True)
class Project:
    name: str
    files: dict[str, str] | str  # Text alone is `main.py`.
    models: str = ""  # The IDs that reach SpicyAPI afterwards, with spaces between.
    flags: str = ""
    sends: dict = field(default_factory=dict)  # Fields of the last request to SpicyAPI.
    mentions: tuple[str, ...] = ()  # In what `migrate` prints.
    contains: tuple[str, ...] = ()  # In the files afterwards.
    lacks: tuple[str, ...] = ()  # Gone from the files afterwards.
    lost_comment: bytes = b""  # It goes with the code that it describes.
    unused_imports: tuple[str, ...] = ()  # As ruff reports them.
    needs_old_key: bool = False  # For code that makes no request.
    secret: str = ""  # Never printed, and gone from the files afterwards.
    then_set: dict[str, str] = field(default_factory=dict)  # What the owner is told to put in the environment.
    may_leave_work: bool = False  # Exit status 1 is as good as 0.
    formatted: bool = True
    encoding: str = "utf-8"
    newline: str = "\n"
    slow: bool = False

    def write(self, directory: Path) -> None:
        files = {"main.py": self.files} if isinstance(self.files, str) else self.files
        for name, text in files.items():
            path = directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text).lstrip("\n").rstrip(" "), self.encoding, newline=self.newline)
        pin_sdks(directory)


def snapshot(directory: Path) -> dict[str, bytes]:
    return {p.relative_to(directory).as_posix(): p.read_bytes() for p in sorted(directory.rglob("*")) if p.is_file()}

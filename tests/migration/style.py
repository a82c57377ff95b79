"""The traits of source files that a migration must keep."""

import codecs
import io
import json
import re
import subprocess
import sys
import tokenize
from pathlib import Path


def traits(source: bytes) -> dict:
    tokens = list(tokenize.tokenize(io.BytesIO(source).readline))
    return {
        "comments": [token.string for token in tokens if token.type == tokenize.COMMENT],
        "indentation": {token.string[0] for token in tokens if token.type == tokenize.INDENT} - {" "},
        "line ends": set(re.findall(rb"\r?\n", source)),
        "byte order mark": source.startswith(codecs.BOM_UTF8),
        "bytes beyond ASCII": re.findall(rb"[\x80-\xff]+", source),
    }


def name_problems(directory: Path) -> list[str]:
    """Undefined names and unused imports."""
    found = _ruff("check", "--select", "F821,F401", "--output-format", "json", "--exit-zero", str(directory))
    return [finding["message"] for finding in json.loads(found)]


def formatted(source: str) -> str:
    return _ruff("format", "--line-length", "120", "-", source=source)


def unwrapped(source: str) -> str:
    """The text without the breaks, trailing commas and parentheses that wrapping a line brings."""
    source = re.sub(r"(?<=[(\[{])\n +|\n +(?=\.)|,?\n *(?=[)\]}])|,(?=[)\]}])", "", source)
    return re.sub(r"[()]", "", re.sub(r"\n +", " ", source))


def _ruff(command, *arguments, source=""):
    line = [sys.executable, "-m", "ruff", command, "--isolated", "--no-cache", *arguments]
    return subprocess.run(line, input=source, capture_output=True, encoding="utf-8", check=True).stdout

"""A batch of programs for one library: one call to a function, many functions to a file."""

import ast
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from unittest.mock import patch

from tests.standin.network import ENVIRONMENT, HOSTS, loopback_only, recording, redirect
from tests.standin.server import Exchange

HOST = HOSTS["spicyapi"]
KEY = 'os.environ["SPICY_API_KEY"]'
ANSWER = "from pydantic import BaseModel\n\nclass Answer(BaseModel):\n    city: str\n"
FUNCTIONS_PER_FILE = 100


@dataclass(frozen=True)
class Run:
    """One function, and what happened when it was called."""

    path: str
    lines: range
    source: str
    error: Exception | None
    exchanges: list[Exchange]


def write(directory: Path, prelude: str, bodies: Iterable[str]) -> None:
    functions = [f"def case_{number}():\n{indent(body, '    ')}\n" for number, body in enumerate(bodies)]
    for start in range(0, len(functions), FUNCTIONS_PER_FILE):
        text = "\n\n".join([f"import os\n{prelude}", *functions[start : start + FUNCTIONS_PER_FILE]])
        (directory / f"cases_{start:04}.py").write_text(text)


def run(directory: Path) -> dict[str, Run]:
    runs = {}
    with patch.dict(os.environ, ENVIRONMENT), loopback_only():
        for path in sorted(directory.glob("cases_*.py")):
            text, namespace = path.read_text(), {"__name__": path.stem}
            lines, tree = text.splitlines(), ast.parse(redirect(text))
            exec(compile(tree, path.name, "exec"), namespace)
            for node in tree.body:
                if isinstance(node, ast.FunctionDef):
                    source = "; ".join(line.strip() for line in lines[node.lineno : node.end_lineno])
                    span = range(node.lineno, node.end_lineno + 1)
                    runs[node.name] = Run(path.name, span, source, *_call(namespace[node.name]))
    return runs


def _call(function):
    with recording() as exchanges:
        try:
            function()
        except Exception as error:
            return error, exchanges
    return None, exchanges

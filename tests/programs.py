"""Small programs for tests, checked in this process."""

from textwrap import dedent

from spicy_lsp.catalog.store import Store
from spicy_lsp.workspace.workspace import Workspace

SPICY = "https://api.spicyapi.ai/v1"
PRELUDE = f"""\
import os

from openai import OpenAI

client = OpenAI(base_url="{SPICY}", api_key=os.environ["SPICY_API_KEY"])
"""


def split(program):
    """A line `--- name` starts another file. What comes before the first is main.py."""
    first, *others = ("\n" + dedent(program)).split("\n--- ")
    files = {"main.py": first.lstrip("\n") + "\n"} if first.strip() else {}
    return files | {name: text + "\n" for name, _, text in (part.partition("\n") for part in others)}


def checked(folder, files, store=None):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    workspace = Workspace(store or Store(offline=True), [str(folder)], {})
    for name in files:
        if name.endswith(".py"):
            workspace.check(str(folder / name))
    return workspace

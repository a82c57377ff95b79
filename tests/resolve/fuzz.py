"""Checks, fixes and migrates damaged test programs: `python -m tests.resolve.fuzz [SECONDS [FIRST_SEED]]`.

Reports each kind of exception, raised or only logged, and each change that leaves code which does not compile.
"""

import ast
import logging
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from textwrap import dedent

from spicy_lsp.catalog.store import Store
from spicy_lsp.migrate.plan import Choices
from spicy_lsp.source import edits
from spicy_lsp.workspace.fixing import Fixer
from spicy_lsp.workspace.migration import Migration
from tests.programs import PRELUDE, SPICY, checked, split
from tests.rules.harness import expanded, samples

_TESTS = Path(__file__).parents[1]
_CALL = re.compile(r"create\(|post\(|ChatOpenAI\(|completion\(|generate_content")
_MODEL = "xai/grok-4.7/chat"
_ODD = ["None", "True", "0", "-1", "1e400", "10**99", "''", "b''", "f'{x}'", "[]", "{}", "()", "...", "x", "x.y", "x()"]
_ODD += [
    "[*x]",
    "{**x}",
    "(x := 1)",
    "(lambda: x)",
    "[x for x in x]",
    "{k: v for k, v in x.items()}",
    "x[1:]",
    "'é\\0'",
]
_WRAPS = ["({})", "({} if x else None)", "(x or {})", "[{}][0]", "str({})", "json.dumps({})", "os.getenv('A', {})"]
_WRAPS += ["dict(a={})['a']", "(\n{}  # why\n)", "({},)", "int({})", "list(zip({}, x))", "isinstance({}, str)"]
_KEYWORDS = [
    "seed=1",
    "top_k=3",
    "n=1",
    "temperature=9",
    "max_tokens=None",
    "stop=list('abcdef')",
    "**x",
    "stream=True",
]
_KEYWORDS += ["extra_body={'reasoning': {'effort': 'max'}}", "stream_options={'include_usage': True}", "config=None"]
_HEADS = ["if x:", "for x in y:", "while x:", "def f(x=None, **y):", "async def f(self):", "class C:", "with x as y:"]


def programs() -> list[str]:
    """Every string of several lines in the tests that makes a call."""
    trees = (ast.parse(path.read_bytes()) for path in _TESTS.rglob("*.py"))
    values = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    texts = [value for value in (*values, *(sample[2] for sample in samples())) if isinstance(value, str)]
    plain = {re.sub("[«»]", "", expanded(dedent(text))) for text in texts if "\n" in text}
    return sorted(text if "import " in text else PRELUDE + text for text in plain if _CALL.search(text))


def _compiles(text: str) -> bool:
    try:
        compile(text, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError):
        return False
    return True


def _nodes(text: str, kind: type) -> list[tuple[int, int]]:
    """The ranges of all nodes of one kind, counted in characters."""
    lines = text.encode().splitlines(keepends=True)

    def offset(line: int, column: int) -> int:
        return len((b"".join(lines[: line - 1]) + lines[line - 1][:column]).decode())

    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, kind)] if _compiles(text) else []
    return [(offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)) for node in nodes]


def _mutated(text: str, donor: str, rng: random.Random) -> str:
    kind = rng.choice([ast.expr, ast.expr, ast.expr, ast.Call, ast.stmt, ast.stmt])
    start, end = rng.choice(_nodes(text, kind) or [(0, 0)])
    old, graft = text[start:end], donor[slice(*rng.choice(_nodes(donor, kind) or [(0, 0)]))]
    if kind is ast.expr:
        new = rng.choice([rng.choice(_ODD), rng.choice(_WRAPS).replace("{}", old), graft])
    elif kind is ast.Call:
        new = f"{old[:-1].rstrip().rstrip(',')}, {rng.choice(_KEYWORDS)})".replace("(, ", "(")
    else:
        newline = "\n" + text[text.rfind("\n", 0, start) + 1 : start]
        nested = rng.choice(_HEADS) + (newline + old).replace("\n", "\n    ")
        new = rng.choice([nested, nested, old + newline + old, old + newline + graft, f"{old}; x = 1", "pass"])
    return text[:start] + new + text[end:]


def damaged(seed: int, originals: list[str]) -> dict[str, str]:
    rng = random.Random(seed)
    program = rng.choice(originals)
    if rng.random() < 0.3:
        program = (
            program.replace("https://openrouter.ai/api/v1", SPICY) + "\n--- spicy-lsp.toml\nassume-spicyapi = true"
        )
    elif rng.random() < 0.3:
        program = program.replace(SPICY, "https://openrouter.ai/api/v1").replace("SPICY_", "OPENROUTER_")
    files = split(program)
    for name in [name for name in files if name.endswith(".py")] * rng.randint(1, 5):
        changed = _mutated(files[name], split(rng.choice(originals)).get("main.py", ""), rng)
        files[name] = changed if _compiles(changed) else files[name]
    if "main.py" in files and rng.random() < 0.25:
        # As while typing.
        cut = rng.randrange(len(files["main.py"]))
        files["main.py"] = files["main.py"][:cut] + files["main.py"][cut + rng.choice([1, 3, 30, 9999]) :]
    return files


def faults(files: dict[str, str], folder: Path, store: Store) -> Iterator[str]:
    workspace = checked(folder, files, store)
    changes = [
        (f"a fix of {found.code}", fix.edits)
        for found in workspace.diagnostics()
        for fix in Fixer(workspace).fixes(found)
    ]
    paths = [str(folder / name) for name in files if name.endswith(".py")]
    changes.append(("the migration", Migration(workspace, paths).plan(Choices({}, _MODEL)).edits))
    for title, change in changes:
        for path, own in edits.by_path(change).items():
            before = workspace.disk.source(path).text.data
            if _compiles(before.decode()) and not _compiles(edits.apply(before, own).decode()):
                yield f"{title} leaves code that does not compile"


class _Logged(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.faults: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        frames = traceback.extract_tb(error.__traceback__)[-3:] if error else []
        self.faults.append(
            f"{type(error).__name__} at " + ", ".join(f"{Path(f.filename).name}:{f.lineno}" for f in frames)
        )


def main(seconds: float = 60, first_seed: float = 0) -> int:
    warnings.simplefilter("ignore")
    logged, seen, store, originals = _Logged(), set(), Store(offline=True), programs()
    logging.getLogger().addHandler(logged)
    end = time.monotonic() + seconds
    for tried, seed in enumerate(count(int(first_seed))):
        if time.monotonic() > end:
            print(f"{tried:,} programs made from {len(originals)}, {len(seen)} kinds of fault")
            break
        files = damaged(seed, originals)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                logged.faults += list(faults(files, Path(scratch), store))
            except Exception:
                logging.exception("")
        for fault in set(logged.faults) - seen:
            print(f"Seed {seed}: {fault}", *(f"--- {name}\n{text}" for name, text in files.items()), sep="\n")
        seen.update(logged.faults)
        logged.faults.clear()
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))

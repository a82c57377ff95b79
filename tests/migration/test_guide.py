"""The guide's before and after is what the command prints."""

import re
import shutil
from pathlib import Path

from tests.wire.product import spicy_lsp

ROOT = Path(__file__).parents[2]


def test_the_example_is_real(tmp_path):
    (tmp_path / "examples").mkdir()
    shutil.copy(ROOT / "examples/openrouter_app.py", tmp_path / "examples")
    result = spicy_lsp(tmp_path, "migrate")
    shown = re.findall(r"```(?:diff|text)\n(.*?)```", (ROOT / "docs/migration.md").read_text("utf-8"), re.DOTALL)
    assert list(map(lines, shown)) == [lines(result.stdout), lines(result.stderr)]


def lines(text):
    return [line.rstrip() for line in text.strip().replace("\\", "/").splitlines()]

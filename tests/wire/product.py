"""The product as a black box: its command line, offline."""

import json
import os
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

SDKS = ("openai", "anthropic", "google-genai", "langchain-openai", "litellm", "instructor")


def spicy_lsp(project: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    env = {name: value for name, value in os.environ.items() if not name.endswith(("_API_KEY", "_BASE_URL"))}
    with TemporaryDirectory() as cache:
        result = subprocess.run(
            [sys.executable, "-m", "spicy_lsp", *arguments, "."],
            cwd=project,
            env=env | {"SPICY_LSP_OFFLINE": "1", "SPICY_LSP_CACHE_DIR": cache, "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )
    # Python itself exits with 1 on a crash, as the product does on a finding.
    crashed = "Traceback (most recent call last)" in result.stderr or "No module named" in result.stderr
    assert result.returncode in (0, 1) and not crashed, result.stderr
    return result


def check(project: Path) -> list[dict]:
    return json.loads(spicy_lsp(project, "check", "--output-format", "json").stdout)


def pin_sdks(project: Path) -> None:
    """Lock the installed SDK versions, without which the product is silent where versions differ."""
    pins = [f'[[package]]\nname = "{d.name}"\nversion = "{d.version}"\n' for n in SDKS for d in distributions(name=n)]
    (project / "uv.lock").write_text("\n".join(["version = 1\n", *pins]))
    (project / "pyproject.toml").write_text('[project]\nname = "sample"\nversion = "1"\n')

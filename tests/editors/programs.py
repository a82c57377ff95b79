"""Finds what the editor tests need. What is missing skips a test, or fails it under SPICY_REQUIRE_EDITORS=1."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import NoReturn

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
SCRIPTS = Path(sysconfig.get_path("scripts"))
"""Holds `spicy-lsp` and `ruff`, whether or not the virtual environment is activated."""


def missing(what: str, advice: str) -> NoReturn:
    stop = pytest.fail if os.environ.get("SPICY_REQUIRE_EDITORS") == "1" else pytest.skip
    stop(f"{what} is missing: {advice}, or run `bash .ci/editors` on Debian")


def _program(name: str, folder: str, advice: str) -> Path:
    found = shutil.which(name, path=TOOLS / folder / "bin") or shutil.which(name)
    return Path(found) if found else missing(name, advice)


def nvim(folder: str) -> Path:
    advice = "install Neovim 0.11 or newer"
    program = _program("nvim", folder, advice)
    version = re.findall(r"\d+", subprocess.check_output([program, "--version"], text=True))
    return program if tuple(map(int, version[:2])) >= (0, 11) else missing("A newer nvim", advice)


def code_server() -> Path:
    return _program("code-server", "code-server", "install conda-forge's `code-server`")


def chromium() -> Path:
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return Path(found) if found else missing("chromium", "install it with your package manager")


def vsix() -> Path:
    path = ROOT / "editors/vscode/spicy-lsp.vsix"
    return path if path.exists() else missing(path.name, "run `npm --prefix editors/vscode run vsix`")


def wheels() -> Path:
    path = TOOLS / "wheels"
    return path if path.exists() else missing(".tools/wheels", "run `pip wheel --wheel-dir .tools/wheels .`")


def links(folder: Path, *programs: Path | str) -> Path:
    """A folder for PATH that holds only these programs."""
    folder.mkdir(parents=True, exist_ok=True)
    for program in map(Path, programs):
        (folder / program.name).symlink_to(program)
    return folder


def isolated(home: Path) -> dict[str, str]:
    """An environment in which an editor sees nothing of the user's, and the server stays off the network."""
    home.mkdir(parents=True, exist_ok=True)
    folders = {f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("config", "data", "state", "cache")}
    return {"HOME": str(home), "LANG": "C.UTF-8", "SPICY_LSP_OFFLINE": "1", **folders}

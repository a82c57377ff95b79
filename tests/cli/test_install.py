"""The package as users get it: built, and installed away from the checkout. Needs git and a package index."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's package, committed."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "spicy_lsp", folder / "spicy_lsp")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    options = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Package"]):
        run("git", *options, *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_finds_and_fixes_the_examples(repository, tmp_path, origin):
    pip, requirement = [sys.executable, "-m", "pip"], f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", repository, cwd=tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    run(*pip, "--python", environment, "install", "--no-compile", requirement, cwd=tmp_path)
    program = shutil.which("spicy-lsp", path=sysconfig.get_path("scripts", "venv", {"base": environment}))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def check(*flags):
        command = [program, "check", "examples", "--output-format", "json", *flags]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        return done.returncode, json.loads(done.stdout)

    status, found = check()
    assert status == 1
    assert {"unknown-model", "unsupported-parameter", "missing-max-tokens"} <= {one["code"] for one in found}
    check("--fix", "--unsafe-fixes")
    assert [one for one in check()[1] if one["fixes"]] == []

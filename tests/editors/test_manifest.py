"""The extension's manifest against the server. These need no editor."""

import json

from spicy_lsp import __version__
from spicy_lsp.lsp.state import SWITCHES
from spicy_lsp.workspace.settings import NAMES
from tests.editors.programs import ROOT

MANIFEST = json.loads((ROOT / "editors/vscode/package.json").read_text())
DEFAULTS = {
    name.removeprefix("spicy-lsp."): setting["default"]
    for group in MANIFEST["contributes"]["configuration"]
    for name, setting in group["properties"].items()
}


def test_every_setting_is_offered_and_no_default_overrides_the_project():
    expected = dict.fromkeys(NAMES) | dict.fromkeys(SWITCHES, True) | {"path": "", "python": ""}
    assert expected == DEFAULTS


def test_the_version_is_the_servers():
    assert MANIFEST["version"] == __version__


def test_the_lock_file_works_with_any_registry():
    packages = json.loads((ROOT / "editors/vscode/package-lock.json").read_text())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []

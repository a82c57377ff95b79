"""The documented command that regenerates the bundle."""

import subprocess
import sys

import pytest

from spicy_lsp.catalog import prices, snapshot
from tests.catalog.service import ACCOUNT, KEY, NEW, NEW_SCHEMA, PICTURE, PUBLIC, account_item, listing, public_item
from tests.standin.catalog import SCHEMAS


def regenerate(path):
    command = [sys.executable, "-m", "spicy_lsp.catalog.bundle", path]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_it_writes_a_bundle_that_loads(service, tmp_path, monkeypatch):
    service.replies[PUBLIC] = listing(*map(public_item, [*SCHEMAS, NEW, PICTURE]))
    service.replies[ACCOUNT] = listing(*map(account_item, [*SCHEMAS, NEW]))
    path = tmp_path / "bundled.json"
    assert regenerate(path).returncode == 0
    monkeypatch.setattr(snapshot, "BUNDLE_PATH", path)
    catalog = snapshot.bundled.__wrapped__()
    assert {model.id: model.schema for model in catalog.chat} == SCHEMAS | {NEW: NEW_SCHEMA}
    assert list(prices.per_million(catalog.find(NEW))) == ["input", "cached input", "output"]
    assert (catalog.find(PICTURE).is_media, catalog.find(PICTURE).unavailable) == (True, None)
    assert catalog.age < 2 * 86_400
    assert KEY not in path.read_text()


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("SPICY_API_KEY", "", "Set SPICY_API_KEY"),
        ("SPICY_API_KEY", "spk_wrong_0123456789", "rejected"),
        ("SPICY_LSP_OFFLINE", "1", "SPICY_LSP_OFFLINE"),
    ],
)
def test_it_writes_nothing_without_the_keyed_list(service, tmp_path, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    result = regenerate(tmp_path / "bundled.json")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert said in result.stderr

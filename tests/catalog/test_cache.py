"""The file that keeps the catalog across runs."""

import os
import subprocess
import sys

import pytest

from spicy_lsp.catalog.store import Store
from tests.catalog.service import NEW, PUBLIC, Reply, Service, refreshed


def test_it_is_fresh_for_fifteen_minutes(service, pass_minutes):
    fetched = refreshed().catalog
    pass_minutes(14)
    assert not Store().is_due()
    assert Store().catalog.models == fetched.models
    pass_minutes(2)
    assert Store().is_due()


def test_a_clock_that_was_far_ahead_does_not_freeze_it(service, pass_minutes):
    refreshed()
    pass_minutes(-3 * 1440)
    assert Store().is_due()


def test_a_day_old_catalog_may_lack_new_models(service, pass_minutes):
    assert not refreshed().catalog.may_lack_new_models
    pass_minutes(1441)
    assert Store().catalog.may_lack_new_models


def test_it_is_separate_for_each_key(service, monkeypatch):
    refreshed()
    monkeypatch.setenv("SPICY_API_KEY", "spk_another_0123456789")
    assert (Store().catalog.source, Store().is_due()) == ("bundled", True)


def test_it_is_separate_for_each_url(service, monkeypatch):
    refreshed()
    with Service() as other:
        monkeypatch.setenv("SPICY_LSP_API_URL", other.url)
        assert (Store().catalog.source, Store().is_due()) == ("bundled", True)


def test_offline_it_is_used_however_old(service, pass_minutes):
    refreshed()
    pass_minutes(100_000)
    store = Store(offline=True)
    assert (store.catalog.source, store.is_due()) == ("account", False)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-40], lambda data: data.replace(b"9000", b"9001"), bytes.swapcase]
)
def test_a_damaged_file_is_ignored_and_then_replaced(service, cache, damage):
    refreshed()
    (path,) = cache.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    store = Store()
    assert (store.catalog.source, store.is_due()) == ("bundled", True)
    assert "damaged" in store.problem.message
    store.refresh()
    assert (store.problem, Store().catalog.source) == (None, "account")


def test_a_cache_that_cannot_be_written_keeps_its_old_content(service, cache, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    refreshed()
    before = {path: path.read_bytes() for path in cache.iterdir()}
    # A mode would not stop the root user, whom containers run as.
    monkeypatch.setattr(os, "replace", refuse)
    assert "cannot be written: Permission denied" in refreshed(force=True).problem.message
    assert {path: path.read_bytes() for path in cache.iterdir()} == before


def test_without_a_folder_the_fetched_catalog_is_still_used(service, cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setenv("SPICY_LSP_CACHE_DIR", str(cache / "file" / "folder"))
    store = refreshed()
    assert store.catalog.source == "account"
    assert "cannot be written" in store.problem.message


def test_another_process_saves_a_running_one_its_request(service):
    running = Store()
    assert running.is_due()
    refreshed()
    service.requests.clear()
    running.refresh()
    assert (running.catalog.source, service.requests) == ("account", [])


def test_a_failure_does_not_overwrite_what_another_process_fetched_meanwhile(service, monkeypatch):
    monkeypatch.delenv("SPICY_API_KEY")
    good = service.replies[PUBLIC]

    def fail_slowly():
        service.replies[PUBLIC] = good
        refreshed()
        return Reply(b"", 500)

    service.replies[PUBLIC] = fail_slowly
    assert refreshed().catalog.find(NEW)
    assert Store().catalog.find(NEW)


def test_two_processes_can_write_at_once(service, cache):
    script = """
from spicy_lsp.catalog.store import Store
for _ in range(3):
    Store().refresh(force=True)
    reader = Store()
    assert (reader.catalog.source, reader.problem) == ("account", None)
"""
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [writer.wait(120) for writer in writers] == [0, 0]
    assert len(list(cache.iterdir())) == 1

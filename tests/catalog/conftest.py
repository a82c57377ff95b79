import time

import pytest

from tests.catalog.service import KEY, Service


@pytest.fixture
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def service(monkeypatch, cache):
    """The product is online, with a good key, against this service alone."""
    with Service() as running:
        monkeypatch.setenv("SPICY_LSP_API_URL", running.url)
        monkeypatch.setenv("SPICY_LSP_CACHE_DIR", str(cache))
        monkeypatch.setenv("SPICY_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.delenv("SPICY_LSP_OFFLINE")
        yield running


@pytest.fixture
def pass_minutes(monkeypatch):
    def advance(minutes):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + minutes * 60)

    return advance

"""Where the key goes, and where it never does."""

import logging

import pytest

from spicy_lsp.catalog import service as network
from tests.catalog.service import ACCOUNT, KEY, LIMITS, NEW, PUBLIC, Reply, Service, account_item, listing, refreshed


def test_only_the_keyed_lists_get_it(service):
    service.replies[ACCOUNT] = listing(account_item(NEW, inputSchema=None))
    refreshed([NEW])
    sent = {path: KEY in text for path, text in service.requests}
    assert sent == {ACCOUNT: True, LIMITS: True, PUBLIC: False, f"{PUBLIC}/{NEW}": False}


def test_it_is_not_sent_over_plain_http_to_another_machine(service, monkeypatch):
    monkeypatch.setattr(network, "_is_loopback", lambda _: False)
    store = refreshed()
    assert service.paths == [PUBLIC]
    assert "only sent over HTTPS" in store.problem.message


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "127.8.0.1", "::1"])
def test_this_machine(host):
    assert network._is_loopback(host)


@pytest.mark.parametrize("host", ["localhost.example", "127.0.0.1.example", "192.0.2.1", "0.0.0.0", ""])
def test_not_this_machine(host):
    assert not network._is_loopback(host)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(service, status):
    with Service() as other:
        service.always(Reply(b"", status, {"Location": other.url + ACCOUNT}))
        assert f"answered {status}" in refreshed().problem.message
        assert other.requests == []


def test_plain_http_does_not_go_through_a_proxy(service, monkeypatch):
    with Service() as proxy:
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("http_proxy", proxy.url)
        assert (refreshed().problem, proxy.requests) == (None, [])


def test_a_reply_that_echoes_it_reaches_neither_cache_nor_log(service, cache, caplog):
    caplog.set_level(logging.DEBUG)
    service.replies[ACCOUNT] = listing(account_item(NEW, displayName=f"For {KEY}"), account_item(f"acme/{KEY}/chat"))
    assert refreshed().catalog.source == "account"
    (path,) = cache.iterdir()
    assert KEY not in path.name + path.read_text() + caplog.text

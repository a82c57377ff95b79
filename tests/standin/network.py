"""Puts the stand-ins in place of the real hosts, and keeps programs on loopback."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from unittest.mock import patch

from tests.standin import elsewhere, spicy
from tests.standin.server import Exchange, serve

HOSTS = {
    "spicyapi": "https://api.spicyapi.ai",
    "openai": "https://api.openai.com",
    "openrouter": "https://openrouter.ai",
    "anthropic": "https://api.anthropic.com",
    "google": "https://generativelanguage.googleapis.com",
    "other": "https://api.groq.com",
}
# What a program needs to reach the stand-ins. Left to itself, litellm downloads two tables.
ENVIRONMENT = {
    "SPICY_API_KEY": spicy.KEY,
    "no_proxy": "*",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
}
_log: list[Exchange] = []


@cache
def url_of(service: str) -> str:
    return serve(service, spicy.answer if service == "spicyapi" else elsewhere.answer, _log)


def redirect(text: str) -> str:
    for service, host in HOSTS.items():
        text = text.replace(host, url_of(service))
    return text


@contextmanager
def recording() -> Iterator[list[Exchange]]:
    """Yield a list that holds the block's exchanges once the block has ended."""
    exchanges = []
    _log.clear()
    try:
        yield exchanges
    finally:
        exchanges += _log


class LeftLoopback(BaseException):
    """Not an `Exception`, which the SDKs would catch and retry."""


@contextmanager
def loopback_only() -> Iterator[None]:
    """Refuse to look up, or connect to, any other host."""

    def guard(original, host_of):
        def guarded(*args, **kwargs):
            if host_of(*args, **kwargs) not in ("127.0.0.1", b"127.0.0.1"):
                raise LeftLoopback(args, kwargs)
            return original(*args, **kwargs)

        return guarded

    with ExitStack() as stack:
        for owner, name, host_of in (
            (socket, "getaddrinfo", lambda host, *_, **__: host),
            (socket.socket, "connect", lambda _, address: address[0]),
            (socket.socket, "connect_ex", lambda _, address: address[0]),
        ):
            stack.enter_context(patch.object(owner, name, guard(getattr(owner, name), host_of)))
        yield

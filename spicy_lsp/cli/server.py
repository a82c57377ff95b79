"""`spicy-lsp server`."""

from argparse import Namespace

from spicy_lsp.lsp.server import serve


def run(_options: Namespace) -> int:
    return serve()

import asyncio
import os
from contextlib import suppress

import pytest
from pytest_lsp import ClientServerConfig

from tests.server.editor import PUSHING, Editor
from tests.server.raw import COMMAND, PATIENCE, RawClient
from tests.server.texts import write_files


@pytest.fixture
def folder(tmp_path):
    """Every test runs under a path with a space and an accent."""
    path = tmp_path / "mon café"
    path.mkdir()
    return path


@pytest.fixture
async def start(folder, tmp_path, capfd):
    """Starts a server on a folder that holds these files. An error in its log fails the test."""
    clients = []

    async def start(files=None, capabilities=PUSHING, *, environment=None, command=COMMAND, **params):
        write_files(folder, files or {})
        variables = os.environ | {"SPICY_LSP_CACHE_DIR": str(tmp_path / "cache")} | (environment or {})
        clients.append(await ClientServerConfig(command, server_env=variables).start())
        editor = Editor(clients[-1], folder)
        await editor.initialize(capabilities=capabilities, **{"rootUri": folder.as_uri()} | params)
        return editor

    yield start
    for client in clients:
        try:
            await asyncio.wait_for(client.shutdown_session(), PATIENCE)
        finally:
            # `stop` would wait for ever for a server that a failed test left running.
            with suppress(ProcessLookupError):
                client._server.kill()
            await client.stop()
    assert "ERROR" not in capfd.readouterr().err


@pytest.fixture
def raw(tmp_path):
    """Starts a server behind a bare client, which logs to `server.log`."""
    clients = []

    def raw(command=COMMAND):
        with (tmp_path / "server.log").open("ab") as log:
            clients.append(RawClient(log, command))
        return clients[-1]

    yield raw
    for client in clients:
        client.close()

"""A keystroke does not wait for a costly call to another service, and the pause after it makes up for that."""

import pytest

from spicy_lsp.source import files
from spicy_lsp.source.edits import Edit
from tests.programs import SPICY, checked
from tests.server.texts import COSTLY, ROUTER


def codes(workspace):
    return [found.code for found in workspace.diagnostics()]


def replace(workspace, path, old, new):
    source = workspace.disk.source(path)
    start = source.text.data.index(old.encode())
    workspace.set_buffer(files.edited(source, [Edit(path, start, start + len(old), new)]))


@pytest.fixture
def opened(tmp_path):
    workspace, path = checked(tmp_path, {"main.py": COSTLY}), str(tmp_path / "main.py")
    workspace.set_buffer(workspace.disk.source(path))
    assert codes(workspace) == ["can-migrate"]
    workspace.puts_off_costly_work = True
    return workspace, path


def test_the_old_finding_moves_with_the_text_until_the_pause(opened):
    workspace, path = opened
    replace(workspace, path, ROUTER, SPICY)
    (found,) = workspace.diagnostics()
    assert workspace.disk.source(path).text.data[found.span.start : found.span.end] == b"OpenAI"
    assert workspace.outdated() == [path]
    assert workspace.check_until(path, lambda: False)
    assert (codes(workspace), workspace.outdated()) == (["unknown-model"], [])


def test_an_interrupted_recheck_is_taken_up_again(opened):
    workspace, path = opened
    replace(workspace, path, "max_tokens=9", "max_tokens=99")
    assert not workspace.check_until(path, lambda: True)
    assert workspace.outdated() == [path]
    assert workspace.check_until(path, lambda: False)
    assert codes(workspace) == ["can-migrate"]


def test_a_costly_call_to_spicyapi_is_not_put_off(opened):
    workspace, path = opened
    replace(workspace, path, ROUTER, SPICY)
    workspace.check_until(path, lambda: False)
    replace(workspace, path, SPICY, ROUTER)
    assert codes(workspace) == ["can-migrate"]

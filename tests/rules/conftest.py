import pytest

from tests.rules.harness import Harness


@pytest.fixture(params=["plain", "crlf-and-tabs"])
def rule(request, tmp_path, caplog):
    yield Harness(tmp_path, request.param != "plain")
    assert not caplog.get_records("call"), "a rule or the resolver raised"

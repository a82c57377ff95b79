import pytest


@pytest.fixture(autouse=True, scope="session")
def _isolated_from_the_real_service(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPICY_LSP_OFFLINE", "1")
        patch.setenv("SPICY_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("SPICY_API_KEY", raising=False)
        patch.delenv("SPICY_LSP_API_URL", raising=False)
        yield

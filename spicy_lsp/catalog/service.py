"""The only code that uses the network."""

import ipaddress
import json
import time
from collections.abc import Callable
from typing import Any

import httpx

from spicy_lsp import __version__
from spicy_lsp.catalog import replies
from spicy_lsp.catalog.models import Model, Schema

MOST_REPLY_BYTES = 16_000_000
_TIMEOUT_SECONDS = 10
_CAUSES = {
    401: "SPICY_API_KEY was rejected",
    40301: "this key is restricted to other models",
    40302: "this key cannot be used from this address",
    40303: "this key cannot be used from this region",
    429: "the service is limiting requests",
}


class FetchError(Exception):
    """The message names the cause, and never quotes the reply or the key."""

    def __init__(self, cause: str, *, status: object = None, retry_after: str = "") -> None:
        super().__init__(cause)
        self.key_rejected = status == 401
        self.retry_after = min(int(retry_after), 86_400) if retry_after.isdecimal() and len(retry_after) < 9 else 0


class Service:
    def __init__(self, url: str, key: str | None) -> None:
        self._url = url.rstrip("/")
        self._key = key

    def public_models(self) -> list[Model]:
        return self._list("/console/v1/catalog/models?locale=en", replies.from_public_list, None)

    def account_models(self) -> list[Model]:
        models = self._list("/api/v1/models?includeSchema=1", replies.from_account_list, self._key)
        try:
            listed = replies.models_in(self._get("/v1/models?modality=text", self._key), replies.from_openai_list)
        except FetchError:
            # The schemas hold the same limits; this list only fills in for a model without one.
            listed = []
        limits = {model.id: model for model in listed}
        return [model.filled_from(limits.get(model.id)) for model in models]

    def schema(self, model_id: str) -> Schema | None:
        """From an endpoint that no contract names, so its failure is not worth a message."""
        try:
            return replies.schema_in(self._get(f"/console/v1/catalog/models/{model_id}?locale=en", None))
        except FetchError:
            return None

    def _list(self, path: str, read: Callable[[replies.Item], Model | None], key: str | None) -> list[Model]:
        data = self._get(path, key)
        models = replies.models_in(data.get("items") if isinstance(data, dict) else None, read)
        if not any(model.modality == "text" for model in models):
            raise FetchError("the service listed no chat models")
        return models

    def _get(self, path: str, key: str | None) -> Any:
        try:
            response, body = self._download(httpx.URL(self._url + path), key)
        except httpx.TimeoutException:
            raise FetchError("the service did not answer in time") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise FetchError("SPICY_LSP_API_URL is not an HTTP or HTTPS URL") from None
        except (httpx.HTTPError, OSError, ImportError) as error:
            raise FetchError(f"the service cannot be reached ({type(error).__name__})") from None
        try:
            reply = json.loads(body.replace(key.encode(), b"") if key and len(key) > 8 else body)
        except (ValueError, RecursionError):
            reply = None
        code = reply.get("code", 200 if "object" in reply else None) if isinstance(reply, dict) else None
        if response.is_success and code == 200:
            return reply.get("data")
        status = code if isinstance(code, int) and code != 200 else response.status_code
        cause = "the reply is not the catalog's JSON" if status == 200 else f"the service answered {status}"
        raise FetchError(_CAUSES.get(status, cause), status=status, retry_after=response.headers.get("retry-after", ""))

    def _download(self, url: httpx.URL, key: str | None) -> tuple[httpx.Response, bytes]:
        headers = {"User-Agent": f"spicy-lsp/{__version__}"}
        is_local = _is_loopback(url.host)
        if key:
            if url.scheme != "https" and not is_local:
                raise FetchError("the key is only sent over HTTPS or to this machine")
            if not (key.isascii() and key.isprintable()):
                raise FetchError("SPICY_API_KEY holds characters that no key has", status=401)
            headers["Authorization"] = f"Bearer {key}"
        deadline, body = time.monotonic() + _TIMEOUT_SECONDS, bytearray()
        # httpx follows no redirect unless asked. A proxy would see a key sent over plain HTTP.
        with httpx.stream("GET", url, headers=headers, timeout=_TIMEOUT_SECONDS, trust_env=not is_local) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MOST_REPLY_BYTES:
                    raise FetchError(f"the reply is over the limit of {MOST_REPLY_BYTES // 10**6} MB")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
        return response, bytes(body)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

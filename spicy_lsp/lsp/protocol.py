"""pygls's protocol, made to answer every request and to leave the documents to us."""

import logging
import uuid
from collections.abc import Callable, Generator
from functools import cached_property
from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol, lsp_method

_log = logging.getLogger(__name__)
# pygls splits lines at form feeds and U+2028, and its generator handlers leave a future behind for each message.
_Codes = types.ErrorCodes


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        for handler in (self.lsp_initialize, self.lsp_shutdown, self.lsp_exit):
            self.fm.add_builtin_feature(handler.method_name, handler)  # type: ignore[union-attr]

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        if not can_pull(params.capabilities):
            result.capabilities.diagnostic_provider = None
        result.capabilities.execute_command_provider = self.fm.feature_options[types.WORKSPACE_EXECUTE_COMMAND]
        return result

    def receive(self, message: object, *, is_cancelled: bool = False) -> None:
        if not isinstance(message, dict):
            return self.refuse(None, _Codes.InvalidRequest, "A message must be a JSON object")
        method, identifier = message.get("method"), message.get("id")
        if identifier is not None and not isinstance(identifier, int | str):
            return self.refuse(None, _Codes.InvalidRequest, "An id must be a number or a string")
        if method is None and ("result" in message or "error" in message):
            return self._continuations.pop(identifier, lambda _: None)(message.get("result"))
        if refusal := self._refusal(message, is_cancelled):
            return self.refuse(identifier, *refusal) if identifier is not None else None
        try:
            typed = self.get_message_type(message["method"])
            params = self._converter.structure(message, typed).params if typed else message.get("params")
        except Exception:
            _log.warning("Invalid params for %s", method)
            return self.refuse(identifier, _Codes.InvalidParams, "Invalid params") if identifier is not None else None
        if identifier is None:
            return self._handle_notification(message["method"], params)
        return self._handle_request(identifier, message["method"], params)

    def _refusal(self, message: dict[str, Any], is_cancelled: bool) -> tuple[int, str] | None:
        method = message.get("method")
        if message.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            return _Codes.InvalidRequest, "Not a JSON-RPC 2.0 request"
        if method == types.EXIT:
            return None
        if self._shutdown or (method == types.INITIALIZE and self._workspace is not None):
            return _Codes.InvalidRequest, "The server is shutting down" if self._shutdown else "Already initialized"
        if self._workspace is None and method != types.INITIALIZE:
            return _Codes.ServerNotInitialized, "The server is not initialized"
        if method not in self.fm.features and method not in self.fm.builtin_features:
            return _Codes.MethodNotFound, "Method not found"
        return (types.LSPErrorCodes.RequestCancelled, "Cancelled") if is_cancelled else None

    def refuse(self, identifier: int | str | None, code: int, message: str) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": identifier, "error": {"code": code, "message": message}})

    def _send_response(self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None) -> None:
        if error is not None:
            self.refuse(msg_id, error.code, error.message)
        else:
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})

    def ask(self, method: str, params: object, then: Callable[[Any], None]) -> None:
        """A request whose params may be JSON already. `then` gets the result as JSON, or None for an error."""
        identifier = str(uuid.uuid4())
        self._continuations[identifier] = then
        self._send_data(
            {"jsonrpc": self.VERSION, "id": identifier, "method": method} | ({"params": params} if params else {})
        )

    @cached_property
    def _continuations(self) -> dict[int | str | None, Callable[[Any], None]]:
        return {}

    def tell(self, method: str, params: object) -> None:
        """A notification whose params are JSON already."""
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    @property
    def is_running(self) -> bool:
        return self._workspace is not None and not self._shutdown


def can_pull(capabilities: types.ClientCapabilities) -> bool:
    return capabilities.text_document is not None and capabilities.text_document.diagnostic is not None

"""pygls's protocol, made to answer every request and to leave the documents to us."""

import logging
from collections.abc import Callable, Generator
from functools import cached_property
from itertools import count
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method

_log = logging.getLogger(__name__)
_Codes = types.ErrorCodes
_request_numbers = count(1)


class Protocol(LanguageServerProtocol):
    _capabilities: object = None

    def _register_builtin_features(self) -> None:
        # pygls's own document handlers split lines at form feeds and U+2028, and leave a future behind for each edit.
        for handler in (self.lsp_initialize, self.lsp_shutdown, self.lsp_exit):
            self.fm.add_builtin_feature(handler.method_name, handler)  # type: ignore[union-attr]

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        if not self.can_pull:
            result.capabilities.diagnostic_provider = None
        if self.capability("notebookDocument") is not None:
            result.capabilities.notebook_document_sync = self._server._notebook_document_sync
        result.capabilities.execute_command_provider = self.fm.feature_options[types.WORKSPACE_EXECUTE_COMMAND]
        return result

    def capability(self, dotted: str) -> Any:
        """As the client wrote it, or None."""
        found = self._capabilities
        for name in dotted.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    @property
    def can_pull(self) -> bool:
        return self.capability("textDocument.diagnostic") is not None

    @property
    def is_running(self) -> bool:
        return self._workspace is not None and not self._shutdown

    def receive(self, message: object, *, is_cancelled: bool = False) -> None:
        if not isinstance(message, dict) or not isinstance(message.get("id"), int | str | None):
            self.refuse(None, _Codes.InvalidRequest, "Not a JSON-RPC 2.0 message")
        elif "method" not in message and ("result" in message or "error" in message):
            if then := self._continuations.pop(message.get("id"), None):
                then(message.get("result"))
        elif (refusal := self._refusal(message, is_cancelled) or self._dispatch(message)) and "id" in message:
            self.refuse(message["id"], *refusal)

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

    def _dispatch(self, message: dict[str, Any]) -> tuple[int, str] | None:
        """Runs the handler. Returns the error, if there is one to answer with."""
        method, identifier = message["method"], message.get("id")
        try:
            params = self._params(message)
        except Exception:
            _log.warning("Invalid params for %s", method)
            return _Codes.InvalidParams, "Invalid params"
        if method in self.fm.builtin_features:
            self._handle_request(identifier, method, params)  # type: ignore[arg-type]
            return None
        try:
            result = self.fm.features[method](params)
        except JsonRpcException as error:
            return error.code, error.message
        except Exception:
            _log.exception("%s failed", method)
            return _Codes.InternalError, "The server failed; its log has the details"
        if "id" in message:
            self._send_data({"jsonrpc": self.VERSION, "id": identifier, "result": result})
        return None

    def _params(self, message: dict[str, Any]) -> Any:
        method, params = message["method"], message.get("params")
        if method == types.INITIALIZE:
            # lsprotocol takes 60 ms over a real client's capabilities, and refuses them for one value it does not know.
            self._capabilities = message["params"]["capabilities"]
            general = {"positionEncodings": self.capability("general.positionEncodings") or []}
            params = message["params"] | {"capabilities": {"general": general}}
        kind: Any = types.METHOD_TO_TYPES.get(method, (None,) * 3)[2]
        return self._converter.structure(params, kind) if kind and method != types.INITIALIZED else params

    def refuse(self, identifier: int | str | None, code: int, message: str) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": identifier, "error": {"code": code, "message": message}})

    def ask(self, method: str, params: object = None, then: Callable[[Any], None] | None = None) -> None:
        """A request whose params may be JSON already. `then` gets the result as JSON, or None for an error."""
        identifier = next(_request_numbers)
        if then:
            self._continuations[identifier] = then
        given = {} if params is None else {"params": params}
        self._send_data({"jsonrpc": self.VERSION, "id": identifier, "method": method, **given})

    @cached_property
    def _continuations(self) -> dict[int | str | None, Callable[[Any], None]]:
        return {}

    def tell(self, method: str, params: object) -> None:
        """A notification whose params may be JSON already."""
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

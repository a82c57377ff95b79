"""A bare JSON-RPC client, for input that no real client would send."""

import json
import subprocess
import sys
import threading
from queue import SimpleQueue

COMMAND = [sys.executable, "-m", "spicy_lsp", "server", "--stdio"]
PATIENCE = 60
"""Seconds. Only a failing test waits this long."""


def framed(body: bytes, header: bytes = b"Content-Length") -> bytes:
    return b"%s: %d\r\n\r\n%s" % (header, len(body), body)


def message(method, params=None, **more) -> bytes:
    given = {} if params is None else {"params": params}
    return json.dumps({"jsonrpc": "2.0", "method": method, **given, **more}).encode()


class RawClient:
    def __init__(self, log, command=COMMAND):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        self.unasked = []
        """The server's notifications and requests so far."""
        self._incoming = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._incoming.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length:")))))

    def write(self, data: bytes):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def reply(self):
        while "method" in (received := self._incoming.get(timeout=PATIENCE)):
            self.unasked.append(received)
        return received

    def notify(self, method, params=None):
        self.write(framed(message(method, params)))

    def request(self, method, params=None):
        self.write(framed(message(method, params, id=method)))
        reply = self.reply()
        assert reply["id"] == method
        return reply

    def initialize(self, **params):
        reply = self.request("initialize", {"capabilities": {}, **params})
        self.notify("initialized", {})
        return reply["result"]["capabilities"]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

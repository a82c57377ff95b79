"""The text without which only its URL can make a call SpicyAPI's: the key's variable, or the end of a model ID."""

import re

from tree_sitter import Node

from spicy_lsp.clients.request import KEY_VARIABLE
from spicy_lsp.source.source import Source

# A settings class spells the variable in lower case. Ollama's endpoint and a web route end in `/chat` too.
_PATTERNS = (
    re.compile(KEY_VARIABLE.removesuffix("API_KEY").encode()),
    re.compile(KEY_VARIABLE.removesuffix("API_KEY").lower().encode()),
    re.compile(rb"""/chat(?<!/api/chat)(?<!\(["']/chat)["']"""),
)


def are_in(code: bytes) -> bool:
    return any(pattern.search(code) for pattern in _PATTERNS)


def find(source: Source, _word: str, start: int, end: int) -> list[Node]:
    found = (hit for pattern in _PATTERNS for hit in pattern.finditer(source.text.data, start, end))
    return [source.node_at(hit.start(), hit.start() + 1) for hit in found]

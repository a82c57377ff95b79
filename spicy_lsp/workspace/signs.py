"""The text that a project has somewhere if it uses SpicyAPI: the host, the key's variable, or a model ID's end."""

import re

from tree_sitter import Node

from spicy_lsp.source.source import Source

# A settings class spells the variable in lower case. Ollama's endpoint and a web route end in `/chat` too.
_PATTERNS = (
    re.compile(b"spicy_?api"),
    re.compile(b"SPICY_API"),
    re.compile(rb"""/chat(?<!/api/chat)(?<!\(["']/chat)["']"""),
)


def are_in(code: bytes) -> bool:
    return any(pattern.search(code) for pattern in _PATTERNS)


def find(source: Source, _word: str, start: int, end: int) -> list[Node]:
    found = (hit for pattern in _PATTERNS for hit in pattern.finditer(source.text.data, start, end))
    return [source.node_at(hit.start(), hit.start() + 1) for hit in found]

"""Draw two disjoint samples of text-generation call sites, by text search: spicy-lsp plays no part in it."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from benchmarks.corpus.download import APPLICATIONS, download

SEED = 1
SIZE = 100
MOST_PER_APPLICATION = SIZE // 4

_DOT = r"\s*\.\s*(?:with_\w+_response\s*\.\s*)?"
KINDS = {
    "chat": rf"\bchat{_DOT}completions{_DOT}(?:create|parse|stream)\b|\bChatCompletion\.a?create\b",
    "responses": rf"\bresponses{_DOT}(?:create|parse|stream)\b",
    "messages": rf"\.messages{_DOT}(?:create|parse|stream)\b",
    "gemini": r"\.generate_content(?:_stream|_async)?\b",
    "langchain": r"\bChatOpenAI(?=\()",
    "litellm": r"(?:\blitellm|\(\))\.a?completion(?=\()",
    "http": r"\.post\b|\.(?:request|stream)(?=\(\s*[\"']POST)",
}
# Twilio has a `messages.create` too, and `completion` is a common name.
_LIBRARY = {"messages": "anthropic", "litellm": "litellm"}
_CHAT_ENDPOINT = re.compile(
    r"/chat/completions|(?<!/im)/v1/messages|/responses\b|[gG]enerateContent|/api/(?:chat|generate)"
)
_PARSER = Parser(Language(tree_sitter_python.language()))


class Site(NamedTuple):
    application: str
    path: str
    line: int
    kind: str


def candidates(root: Path) -> list[Site]:
    """Every call site of the corpus, in a fixed order."""
    return sorted(
        Site(application, file.relative_to(root / application).as_posix(), line, kind)
        for application in APPLICATIONS
        for file in (root / application).rglob("*.py")
        for line, kind in dict(_calls(file.read_text(encoding="utf-8"))).items()
    )


def samples(sites: list[Site]) -> tuple[list[Site], list[Site]]:
    """Deal the shuffled sites to two samples, passing over an application that has had its share."""
    hands: tuple[list[Site], list[Site]] = ([], [])
    for site in random.Random(SEED).sample(sites, len(sites)):
        for hand in sorted(hands, key=len):
            if len(hand) < SIZE and sum(s.application == site.application for s in hand) < MOST_PER_APPLICATION:
                hand.append(site)
                break
    return sorted(hands[0]), sorted(hands[1])


def _calls(text: str) -> Iterator[tuple[int, str]]:
    """The line and kind of each hit that is a call. Parsing only weeds out comments, strings and definitions."""
    hits = [(kind, hit) for kind, pattern in KINDS.items() for hit in re.finditer(pattern, text)]
    if not hits:
        return
    # Not `ast`: the corpus has newer syntax than Python 3.11 reads.
    module = _PARSER.parse(text.encode()).root_node
    for kind, hit in hits:
        end = len(text[: hit.end()].encode())
        call = _call_of(module.descendant_for_byte_range(end - 1, end))
        if call is None or _LIBRARY.get(kind, "") not in text.lower():
            continue
        if kind != "http" or _posts_to_chat((call.text or b"").decode(), text):
            yield call.start_point[0] + 1, kind


def _call_of(node: Node | None) -> Node | None:
    """The call that invokes this name, or that receives it uncalled."""
    while node and node.type in ("identifier", "attribute", "keyword_argument", "argument_list"):
        node = node.parent
    return node if node and node.type == "call" else None


def _posts_to_chat(call: str, text: str) -> bool:
    """Whether a post with a body names a chat endpoint, itself or on a line that assigns its URL."""
    url = re.search(r"""(?:post[(,]|POST["'],)\s*(?:url=)?([\w.]+),""", call)
    assigned = re.findall(rf"\b{re.escape(url[1])} = (.*)", text) if url else []
    return bool(re.search(r"\b(?:json|data|content)=", call)) and any(map(_CHAT_ENDPOINT.search, [call, *assigned]))


def main() -> None:
    sites = candidates(download())
    print(f"{len(sites)} call sites")
    for number, sample in enumerate(samples(sites), start=1):
        print(f"\nSample {number}: {len(sample)} sites")
        print(dict(Counter(site.application for site in sample)))
        print(dict(Counter(site.kind for site in sample)))
        for site in sample:
            print(f"{site.application}/{site.path}:{site.line} {site.kind}")


if __name__ == "__main__":
    main()

"""Makes source text fit to show: no keys, and nothing that a terminal would obey."""

import os
import re
from collections.abc import Iterable

_KEY = re.compile(
    r"""(?:\bsk-|\bAIza|\bgsk_|\bxai-)[\w-]{6,}
    | (?P<before>(?i:key|token|secret|password)["']?\]?\s*(?::\s*str\s*)?[=:]\s*["'](?![A-Z_]+["'])|Bearer\ )
      [\w.~+/=-]{8,}""",
    re.VERBOSE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def redacted(text: str, known: Iterable[str] = ()) -> str:
    """Keeps the length, so that columns still line up."""
    for secret in (*known, os.environ.get("SPICY_API_KEY", "").strip()):
        if len(secret) >= 6:
            text = text.replace(secret, "*" * len(secret))
    return _KEY.sub(lambda found: (found["before"] or "").ljust(len(found[0]), "*"), text)


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)

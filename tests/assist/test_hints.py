"""Inlay hints, written into the line that they would show in."""

import pytest

from tests.assist.cursor import opened, price_of
from tests.server.texts import CLIENT, GROK, OPENROUTER, SONNET, call

PRICE = f"«{price_of(SONNET)}»"


@pytest.mark.parametrize(
    "hinted",
    [
        CLIENT + call(f'"{SONNET}"{PRICE}', ", max_tokens=1000«holds ~$0.0095»"),
        CLIENT + call(f'"{SONNET}"{PRICE}', "").strip() + "«holds ~$0.039 with no cap»",
        f'{CLIENT}M, N = "{SONNET}", 1000\n' + call(f"M{PRICE}", ", max_completion_tokens=N«holds ~$0.0095»"),
        CLIENT + call(f'"{SONNET}"{PRICE}', ", max_tokens=unknown"),
        CLIENT + call(f'"{SONNET}"{PRICE}', ", max_tokens=999_999"),
        CLIENT + call(f'"{SONNET}"{PRICE}', ", **more"),
        CLIENT + call(f'"{SONNET}" if a else "{GROK}"'),
        CLIENT + call('"gpt-4o"'),
        OPENROUTER + call('"x-ai/grok-4.7"'),
    ],
)
def test_hints(tmp_path, hinted):
    plain = "".join(part.rpartition("»")[2] for part in hinted.split("«"))
    workspace, source, _ = opened(tmp_path, plain)
    for offset, _, label in sorted(one for site in workspace.check(source.path).sites for one in site.hints)[::-1]:
        plain = f"{plain[:offset]}«{label}»{plain[offset:]}"
    assert plain == hinted

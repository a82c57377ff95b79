"""Code that is half typed crashes nothing, moves no other finding, and gets no fix that damages it."""

import ast
from random import Random

import pytest

from tests.properties.programs import EXAMPLES, HALF_TYPED, PROJECT, is_valid, sound_edit
from tests.properties.session import Session
from tests.server.texts import covered, position, write_files

STRIDE = 7
pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")


def findings(session, name):
    text = session.texts[name]
    return [(item["code"], covered(text, item["range"]), item["message"]) for item in session.diagnostics(name)]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_request_on_the_prefixes_of_an_example(tmp_path, name):
    session, whole = Session(tmp_path), EXAMPLES[name]
    session.open(name, "")
    for end in range(0, len(whole), STRIDE):
        session.replace(name, end, end, whole[end : end + STRIDE])
        text = session.texts[name]
        for feature in ("hover", "completion"):
            for cursor in (len(text), len(text) - 2):
                session.about(name, feature, position=position(text, cursor))
        session.about(name, "inlayHint", range=session.whole(name))
        rest = whole[len(text) :]
        for action in [*session.actions(name, "quickfix"), *session.actions(name, "source.fixAll")]:
            fixed = session.fixed(name, action)
            assert is_valid(fixed) or not is_valid(text), (text, action["title"])
            assert is_valid(fixed) or is_valid(fixed + rest), (text, action["title"])


@pytest.mark.parametrize(
    "before", ["MODEL =", "def classify", "    for chunk", "        if chunk.usage", "    stream =", "def summarise"]
)
@pytest.mark.parametrize(
    "statement",
    [
        HALF_TYPED,
        "if ready(x[0], 'a') and not b: pass",
        "def extra(a, b={1: 2}) -> int: pass",
        "from a.b import (c)",
        "total: int = await a + (lambda: b) if c else d",
    ],
)
def test_findings_outside_the_statement_being_typed_stay_put(tmp_path, before, statement):
    session, text = Session(tmp_path), EXAMPLES["faults.py"]
    start, indent = text.index(before), before.removesuffix(before.lstrip())
    session.open("app.py", text)
    expected = findings(session, "app.py")
    session.replace("app.py", start, start, indent + "\n")
    for offset, character in enumerate(statement, start + len(indent)):
        session.replace("app.py", offset, offset, character)
        line = position(text, start)["line"]
        own = [item["range"]["start"]["line"] == line for item in session.diagnostics("app.py")]
        others = [found for found, is_own in zip(findings(session, "app.py"), own, strict=True) if not is_own]
        assert others == expected, session.texts["app.py"][start : offset + 1]


@pytest.mark.parametrize("seed", range(12))
def test_safe_fixes_converge_and_add_no_error(tmp_path, seed):
    random, name = Random(seed), ["app.py", "llm.py", "faults.py"][seed % 3]
    write_files(tmp_path, PROJECT)
    text = (PROJECT | EXAMPLES)[name]
    for _ in range(12):
        start, end, new = sound_edit(random, text)
        text = changed if is_valid(changed := text[:start] + new + text[end:]) else text
    session = Session(tmp_path)
    session.open(name, text)

    def errors():
        return {item["code"] for item in session.diagnostics(name) if item["severity"] == 1}

    before = errors()
    for action in session.actions(name, "quickfix"):
        ast.parse(session.fixed(name, action))
    for action in session.actions(name, "source.fixAll"):
        session.replace(name, 0, len(text), session.fixed(name, action))
    ast.parse(session.texts[name])
    assert not session.actions(name, "source.fixAll")
    # A call with a bad model ID gets no other findings, so mending the ID can bring them to light.
    assert errors() <= before or "unknown-model" in before

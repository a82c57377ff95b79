"""The quick look at projects that do not use SpicyAPI loses no finding in those that do."""

import pytest

from spicy_lsp.catalog.store import Store
from spicy_lsp.source.source import Source
from spicy_lsp.source.text import Text
from spicy_lsp.workspace.workspace import Workspace
from tests.programs import checked, split
from tests.rules.harness import Harness, samples

# Its model is reached only through the function's callers, which a quick look does not search for.
CALL = """
    import os
    from openai import OpenAI
    from secret import MODEL
    client = OpenAI(base_url=os.environ["URL"])
    def ask(model):
        return client.chat.completions.create(model=model, messages=m)
    ask(MODEL)
"""
SONNET = "anthropic/claude-sonnet-4.6/chat"


def quick(folder, files):
    checked(folder, files)
    workspace = Workspace(Store(), [str(folder)], {}, needs_all_models=False)
    for name in files:
        if name.endswith(".py") and name != "secret.py":
            workspace.check(str(folder / name))
    return workspace


def test_every_sample_has_the_same_findings(tmp_path):
    for number, (name, _, program) in enumerate(samples()):
        folder = tmp_path / str(number)
        files = Harness(folder, False).files(program.replace("«", "").replace("»", ""))
        assert quick(folder, files).diagnostics() == checked(folder, files).diagnostics(), name


@pytest.mark.parametrize(
    "others",
    [
        {"secret.py": f'MODEL = "{SONNET}"\n'},
        {"secret.py": f'MODEL = "{SONNET}"\n', ".gitignore": "secret.py\n"},
        {"secret.py": 'import os\nMODEL = os.environ["MODEL"]\n', ".env": f"MODEL={SONNET}\n"},
    ],
)
def test_a_model_anywhere_is_a_sign(tmp_path, others):
    assert [found.code for found in quick(tmp_path, split(CALL) | others).diagnostics()] == ["missing-max-tokens"]


def test_typing_the_first_sign_rechecks_other_files(tmp_path):
    workspace = quick(tmp_path, split(CALL) | {"secret.py": 'MODEL = "gpt-4o"\n'})
    for model, expected in (("gpt-4.1", []), (SONNET, ["missing-max-tokens"])):
        workspace.set_buffer(Source(str(tmp_path / "secret.py"), Text(f'MODEL = "{model}"\n'.encode())))
        assert [found.code for found in workspace.diagnostics()] == expected

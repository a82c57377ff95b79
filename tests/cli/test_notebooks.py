"""`.ipynb` files on the command line."""

import json

import pytest

from tests.cli.project import CLIENT, FAULTY, RIGHT, WRONG, call, notebook

MARKDOWN = {"cell_type": "markdown", "metadata": {}, "source": ["Sends ", call("gpt-4o")]}
WITH_OUTPUT = {
    "cell_type": "code",
    "execution_count": 3,
    "metadata": {"source": ["é"], "scale": 1.0},
    "outputs": [{"output_type": "stream", "name": "stdout", "text": ['"source": [', call("gpt-4o")]}],
    "source": ["%time print('<é>')\n", "files = !ls\n", call(WRONG), "files?"],
}
BOOK = notebook(MARKDOWN, "%pip install openai\n" + CLIENT, "%%bash\n" + call("gpt-4o"), WITH_OUTPUT, "")


def test_a_client_from_an_earlier_cell_among_magics(project):
    project.write({"a.ipynb": BOOK})
    (found,) = project.json("check")
    assert (found["code"], found["cell"], found["line"], found["column"]) == ("unknown-model", 4, 3, 38)
    assert project.run("check", "--diff").out.startswith("--- a.ipynb:cell 4\n")


@pytest.mark.parametrize(
    "save",
    [
        lambda book: json.dumps(book, indent=1, ensure_ascii=False) + "\n",
        lambda book: json.dumps(book, indent="\t").replace("\n", "\r\n"),
        lambda book: json.dumps(book, separators=(",", ":")).replace("<", "\\u003c"),
        lambda book: "\ufeff" + json.dumps(book, sort_keys=True),
        lambda book: json.dumps(
            book | {"cells": [cell | {"source": "".join(cell["source"])} for cell in book["cells"]]}
        ),
    ],
)
def test_a_fix_changes_no_other_byte(project, save):
    project.write({"a.ipynb": save(BOOK)})
    assert project.run("check", "--fix").status == 0
    assert project.read("a.ipynb") == save(BOOK).replace(WRONG, RIGHT)


def test_a_migration_across_cells_adds_its_import(project):
    project.write({"a.ipynb": notebook("from openai import OpenAI", "client = OpenAI()", call(WRONG))})
    assert project.run("migrate", "--write").status == 0
    first, second, third = ("".join(cell["source"]) for cell in json.loads(project.read("a.ipynb"))["cells"])
    assert "import os" in first + second
    assert 'os.environ["SPICY_API_KEY"]' in second
    assert (third, project.found()) == (call(RIGHT), [])


def test_outputs_do_not_count_towards_the_size_limit(project):
    project.write({"a.ipynb": notebook(FAULTY, WITH_OUTPUT | {"source": [], "outputs": [{"png": "A" * 6_000_000}]})})
    assert project.found() == [("a.ipynb", "unknown-model")]


@pytest.mark.parametrize("metadata", [{"kernelspec": {"language": "R"}}, {"language_info": {"name": "julia"}}])
def test_another_language_is_left_alone(project, metadata):
    project.write({"a.ipynb": notebook(FAULTY, **metadata)})
    assert project.found() == []

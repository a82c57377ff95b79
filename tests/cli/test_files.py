"""Which files are read, and files as people save them."""

import os
import resource

import pytest

from tests.cli.project import CLIENT, FAULTY, GOOD, RIGHT, WRONG, call

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: f"# -*- coding: latin-1 -*-\nname = 'é'\n{text}".encode("latin-1"),
    "shift-jis": lambda text: f"#!/usr/bin/python\n# coding=shift_jis\nname = '表'\n{text}".encode("shift_jis"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: ("def main():\n\t" + text.replace("\n", "\n\t")).encode(),
    "form feed and separators": lambda text: f"\f\n# \u2028\x85\n{text}".encode(),
    "newer syntax": lambda text: (
        f"type A[T] = T\ndef f[T=int](): return t'{{f'{{1}}'}}'\nlazy import re\n{text}".encode()
    ),
    "an error elsewhere": lambda text: f"{text}\ndef broken(:\n".encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_fix_changes_no_other_byte(project, name):
    raw = SAVED[name](FAULTY)
    project.write({"app.py": raw})
    (found,) = project.json("check")
    assert call(WRONG).strip().encode() in raw.splitlines()[found["line"] - 1]
    assert project.run("check", "--fix").status == 0
    assert (project.folder / "app.py").read_bytes() == SAVED[name](GOOD)


def test_a_file_that_its_encoding_would_alter_is_not_written(project):
    # These two bytes are one of two spellings of a character, and not the one that Python writes.
    project.write({"app.py": b"# coding: cp932\n# \x87\x90\n" + FAULTY.encode()})
    before = project.contents()
    status, _, err = project.run("check", "--fix")
    assert (status, project.contents()) == (2, before)
    assert "save it as UTF-8" in err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", FAULTY.encode() + b"# caf\xe9\n", "line 5 is not valid utf-8"),
        ("a.py", "# coding: klingon\n" + FAULTY, "unknown encoding: klingon"),
        ("a.ipynb", "{\n<<<<<<< HEAD\n" + FAULTY, "it is not valid JSON at line 2"),
        ("a.ipynb", {"worksheets": [FAULTY]}, "it is not a notebook of format 4"),
    ],
)
def test_an_unreadable_file_is_named_and_the_others_are_checked(project, name, content, cause):
    project.write({name: content, "b.py": FAULTY, "no_calls.py": b"\xff\xfe"})
    assert project.found() == [(name, "skipped-file"), ("b.py", "unknown-model")]
    assert cause in project.run("check").out


def test_a_30_mb_file_is_refused_within_a_gigabyte(project):
    project.write({"a.py": FAULTY + "x = 1\n" * 5_000_000, "b.py": FAULTY})
    result = project.spawn("check", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)))
    assert "a.py:1:1: warning[skipped-file] Not checked: it holds 30.0 MB of Python; the limit is 5 MB." in result.out
    assert (result.status, result.err.splitlines()[0]) == (1, "Found 1 error, 1 warning.")


@pytest.mark.parametrize("name", ["my app/café 模型.py", "-dash/[x]*.py", "100%.py", os.fsdecode(b"caf\xe9.py")])
def test_odd_paths(project, name):
    project.write({name: FAULTY})
    assert project.found() == [(name, "unknown-model")]
    assert "unknown-model" in project.run("check", "--output-format", "sarif").out
    assert (project.run("check", "--fix", "--", name).status, project.read(name)) == (0, GOOD)


def test_ignored_files_and_environments_are_left_out_unless_named(project):
    skipped = ["build/a.py", "sub/local.py", ".venv/a.py", "env/lib/a.py", "node_modules/a.py", "script"]
    project.write(dict.fromkeys([*skipped, "sub/kept.py", "local.py"], FAULTY))
    project.write({".gitignore": "build/\r\n", "sub/.gitignore": "*.py\n!kept.py\n", "env/pyvenv.cfg": ""})
    assert [path for path, _ in project.found()] == ["local.py", "sub/kept.py"]
    assert [path for path, _ in project.found(*skipped)] == sorted(skipped)
    assert [path for path, _ in project.found("build")] == ["build/a.py"]


def test_exclude_takes_folders_and_globs(project):
    project.write(dict.fromkeys(["old/deep/a.py", "src/a_gen.py", "src/a.py"], FAULTY))
    project.write({"spicy-lsp.toml": 'exclude = ["old", "*_gen.py"]'})
    assert [record["path"] for record in project.json("calls")] == ["src/a.py"]


def test_a_folder_without_python_is_pointed_out(project):
    assert project.run("check").err.startswith("warning: No Python file or notebook was found.")


def test_links_loops_and_repeats_give_one_finding(project):
    project.write({"src/app.py": FAULTY, "src/outside.txt": FAULTY})
    links = {"loop": ".", "self.py": "self.py", "gone.py": "nowhere", "alias.py": "app.py"}
    for link, target in (links | {"one.py": "outside.txt", "two.py": "outside.txt"}).items():
        (project.folder / "src" / link).symlink_to(target)
    assert [path for path, _ in project.found(".", "src", "src/app.py")] == ["src/app.py", "src/two.py"]
    assert (project.run("check", "--fix").status, project.read("src/outside.txt")) == (0, GOOD)


@pytest.mark.parametrize("line", ["MODEL=%s\n", "\ufeffMODEL=%s\r\n", "export MODEL = '%s'  # cheap"])
def test_dotenv(project, line):
    project.write({"app.py": CLIENT + call("M").replace('"M"', 'os.environ["MODEL"]'), ".env": line % RIGHT})
    assert project.json("calls")[0]["models"] == [RIGHT]

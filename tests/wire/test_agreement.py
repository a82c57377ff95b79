from collections import defaultdict

import pytest

from tests.wire import batch
from tests.wire.compare import disagreements, errors, failure
from tests.wire.libraries import (
    anthropic_messages,
    google_genai,
    instructor_create,
    langchain,
    litellm_completion,
    openai_chat,
    openai_responses,
    raw_http,
)
from tests.wire.product import check, pin_sdks, spicy_lsp

QUICK = (openai_chat, openai_responses, anthropic_messages, google_genai, langchain, raw_http)
SLOW = [pytest.param(library, marks=pytest.mark.slow) for library in (litellm_completion, instructor_create)]

# The SDKs warn about some of the mistakes that are made here on purpose.
pytestmark = pytest.mark.filterwarnings("ignore")


def test_there_are_enough_combinations():
    assert len({case for library in QUICK for case in library.cases()}) >= 2000


@pytest.mark.parametrize("library", [*QUICK, *SLOW], ids=lambda library: library.__name__.rpartition(".")[2])
def test_findings_agree_with_the_wire(library, tmp_path):
    pin_sdks(tmp_path)
    batch.write(tmp_path, library.PRELUDE, library.cases())
    runs = batch.run(tmp_path)
    assert not [(run.source, run.error) for run in runs.values() if is_broken(run)]

    owners = {(run.path, line): name for name, run in runs.items() for line in run.lines}
    findings = defaultdict(list)
    for finding in check(tmp_path):
        findings[owners.get((finding["path"], finding["line"]))].append(finding)
    problems = [(f"outside any function: {finding['message']}", None) for finding in errors(findings[None])]
    problems += [(problem, run) for name, run in runs.items() for problem in disagreements(run, findings[name])]

    spicy_lsp(tmp_path, "check", "--fix", "--unsafe-fixes")
    for name, fixed in batch.run(tmp_path).items():
        found = errors(findings[name])
        if fixed.error and (not runs[name].error or (found and all(finding["fixes"] for finding in found))):
            problems.append((f"after the fixes, {failure(fixed)}", fixed))
    if problems:
        pytest.fail(f"{len(problems)} disagreements in {len(runs)} calls, in {tmp_path}\n{report(problems)}", False)


def is_broken(run):
    """A sound program succeeds, or is refused by a stand-in or by its SDK."""
    if run.exchanges:
        return (run.exchanges[-1].reply.status == 200) == bool(run.error)
    return not run.error or isinstance(run.error, NameError | AttributeError | LookupError | OSError)


def report(problems):
    """Each distinct problem once, with its count and its first example."""
    groups = defaultdict(list)
    for problem, run in problems:
        groups[problem].append(f"\n      {run.path}:{run.lines.start} {run.source[:260]}" if run else "")
    return "\n".join(f"{len(examples):4}x {problem}{examples[0]}" for problem, examples in groups.items())

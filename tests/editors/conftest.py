import pytest

from tests.editors import code_server


# Not for the session: Playwright runs an event loop, which the asynchronous tests of other files cannot share.
@pytest.fixture(scope="module")
def browser():
    with code_server.chromium() as started:
        yield started


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure in VS Code comes with a picture of the window and the extension's log."""
    report = yield
    for code in code_server.OPEN if report.failed else ():
        picture = code.project.parent / f"{item.originalname}.png"
        code.page.screenshot(path=picture)
        report.sections.append(("VS Code", f"{picture}\n{code.log}"))
    return report

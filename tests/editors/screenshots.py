"""Takes the pictures in docs/images in real VS Code: `python -m tests.editors.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Locator, expect

from tests.editors import code_server, programs, projects
from tests.editors.projects import IMPORT
from tests.editors.workbench import Workbench

IMAGES = programs.ROOT / "docs/images"
MARGIN = 10
SONNET = "anthropic/claude-sonnet-5/chat"
FILES = {
    "fix.py": IMPORT + projects.call(SONNET, "max_tokens=500", "seed=7"),
    "hover.py": IMPORT + projects.call(SONNET, "max_tokens=500"),
    "hints.py": IMPORT + projects.call(SONNET, "max_tokens=500") + "\n" + projects.call("deepseek/v4-pro/chat"),
    "complete.py": IMPORT + "reply = client.chat.completions.create(\n    model=",
    "llm.py": projects.CLIENT,
}
SETTINGS = {
    "breadcrumbs.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.hover.above": False,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "editor.renderLineHighlight": "none",
    "workbench.colorTheme": "Dark Modern",
}


def capture(code: Workbench, name: str, *widgets: Locator) -> None:
    """The code and the widgets over it, and nothing around them."""
    # Colours and fades arrive after the elements do.
    code.page.wait_for_timeout(1500)
    parts = [*code.editor.locator(".view-line > span").all(), *widgets]
    boxes = [box for part in parts if (box := part.bounding_box())]
    left, top = (min(box[axis] for box in boxes) - MARGIN for axis in "xy")
    right = max(box["x"] + box["width"] for box in boxes) + MARGIN
    bottom = max(box["y"] + box["height"] for box in boxes) + MARGIN
    clip = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    code.page.screenshot(path=IMAGES / f"{name}.png", clip=clip)
    code.press("Escape")


def take_all(code: Workbench) -> None:
    code.go_to("fix.py", "seed")
    code.expect_text("holds")
    capture(code, "diagnostic", code.hover("unsupported-parameter"))
    code.action("Remove")
    capture(code, "quick-fix", code.page.locator(".action-widget").first)

    code.go_to("hover.py", SONNET)
    code.expect_text("holds")
    capture(code, "hover", code.hover("catalog"))

    code.open("hints.py")
    code.expect_text("$3.96")
    capture(code, "inlay-hints")

    code.open("complete.py")
    code.editor.click()
    code.press("Control+End")
    code.type('"')
    code.suggestions.first.wait_for()
    code.type("flash")
    expect(code.suggestions.first).to_contain_text("flash")
    capture(code, "completion", code.page.locator(".suggest-widget"))


def main() -> None:
    settings = SETTINGS | {"editor.padding.top": 2 * MARGIN}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        code_server.chromium() as browser,
        code_server.vscode(browser, Path(folder), FILES, settings=settings, scale=1.5) as code,
    ):
        take_all(code)


if __name__ == "__main__":
    main()

"""Real VS Code with the built extension: code-server, shown in headless Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tests.editors import programs, projects
from tests.editors.workbench import PATIENCE_SECONDS, Workbench

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_QUIET_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "workbench.enableExperiments": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
# What code-server's start script runs. Nothing else is on PATH, so a test decides whether Python is.
_SHELL_TOOLS = ("sh", "bash", "dirname", "readlink", "uname")
OPEN: list[Workbench] = []


@contextmanager
def chromium() -> Iterator[Browser]:
    program = programs.chromium()
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_CHROMIUM_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def vscode(
    browser: Browser,
    folder: Path,
    files: dict[str, str],
    *,
    on_path: tuple[Path, ...] = (programs.SCRIPTS / "spicy-lsp",),
    environment: dict[str, str] | None = None,
    settings: dict[str, object] | None = None,
    extensions: tuple[Path, ...] = (),
    trusted: bool = True,
    scale: float = 1,
) -> Iterator[Workbench]:
    """Opens `folder`/project, which holds `files`, with the first of them in the editor."""
    program, extensions = programs.code_server(), (programs.vsix(), *extensions)
    project, user = projects.write(folder / "project", files), folder / "user"
    projects.write(user, {"User/settings.json": json.dumps(_QUIET_SETTINGS | (settings or {}))})
    # conda-forge's build runs whichever `node` is on PATH, and works only with its own.
    node = shutil.which("node", path=program.parent) or shutil.which("node")
    tools = programs.links(folder / "bin", *filter(None, [node, *map(shutil.which, _SHELL_TOOLS)]), *on_path)
    # VSCODE_CLI keeps it from taking PATH from a login shell.
    variables = programs.isolated(folder / "home") | {"PATH": str(tools), "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    variables |= environment or {}
    command = [program, "--user-data-dir", user, "--extensions-dir", folder / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    installs = [word for extension in extensions for word in ("--install-extension", extension)]
    subprocess.run([*command, *installs], env=variables, check=True, timeout=PATIENCE_SECONDS)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-workspace-trust"] if trusted else []
    with (
        _serving(command, variables, folder / "code-server.log") as address,
        browser.new_context(viewport={"width": 1280, "height": 800}, device_scale_factor=scale) as context,
    ):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        workbench = Workbench(context.new_page(), project, user / "logs")
        opening = json.dumps([["openFile", f"vscode-remote://{address}{project / next(iter(files))}"]])
        workbench.page.goto(f"http://{address}/?folder={project}&payload={opening}")
        workbench.editor.wait_for()
        OPEN.append(workbench)
        try:
            yield workbench
        finally:
            OPEN.remove(workbench)


@contextmanager
def _serving(command: list, variables: dict[str, str], log: Path) -> Iterator[str]:
    with log.open("w") as output:
        process = subprocess.Popen(command, env=variables, stdout=output, stderr=output, start_new_session=True)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (listening := re.search(r"listening on http://([\d.:]+)/", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield listening[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

"""Runs a redirected copy of a project in a process of its own."""

import multiprocessing
import os
import runpy
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.standin.network import ENVIRONMENT, loopback_only, recording, redirect, url_of
from tests.standin.server import Exchange

OLD_KEYS = {
    f"{name}_API_KEY": f"key-of-{name.lower()}" for name in ("OPENAI", "OPENROUTER", "ANTHROPIC", "GEMINI", "GROQ")
}
# An SDK's own host is not in the project's text, so it is redirected through the environment.
DEFAULT_URLS = {
    "OPENAI_BASE_URL": ("openai", "/v1"),
    "OPENROUTER_API_BASE": ("openrouter", "/api/v1"),
    "ANTHROPIC_BASE_URL": ("anthropic", ""),
    "GOOGLE_GEMINI_BASE_URL": ("google", ""),
}

# Forking from a server that has imported the SDKs saves seconds for each run.
if "forkserver" in multiprocessing.get_all_start_methods():
    _processes = multiprocessing.get_context("forkserver")
    _processes.set_forkserver_preload(
        [__name__, "pytest", "openai.resources", "anthropic.resources", "google.genai", "langchain_openai", "aiohttp"]
    )
else:
    _processes = multiprocessing.get_context("spawn")


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    exchanges: list[Exchange]


def run(files: dict[str, bytes], settings: dict[str, str]) -> Run:
    """Run `main.py`. A traceback goes to standard error."""
    urls = {
        name: url_of(service) + path
        for name, (service, path) in DEFAULT_URLS.items()
        if not any(name.encode() in data for data in files.values())
    }
    with TemporaryDirectory() as copy, recording() as exchanges:
        for name, data in files.items():
            Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
            # latin-1 carries any bytes through unchanged.
            Path(copy, name).write_bytes(redirect(data.decode("latin-1")).encode("latin-1"))
        process = _processes.Process(target=_main, args=(copy, ENVIRONMENT | urls | settings))
        process.start()
        process.join(120)
        process.kill()
        process.join()
        output = Path(copy, "output.txt").read_text("utf-8")
    return Run(process.exitcode, output, exchanges)


def _main(directory, env):
    os.chdir(directory)
    for name in OLD_KEYS:
        os.environ.pop(name, None)
    os.environ.update(env)
    sys.argv = ["main.py"]
    sys.path[:0] = [directory, os.path.join(directory, "src")]
    with open("output.txt", "w", encoding="utf-8") as output, redirect_stdout(output), loopback_only():
        runpy.run_path(os.path.join(directory, "main.py"), run_name="__main__")

import subprocess
import sys

IMPORT_EACH_FIRST = """
import importlib, pkgutil, sys, spicy_lsp
for name in [module.name for module in pkgutil.iter_modules([spicy_lsp.__path__[0] + "/resolve"])]:
    for loaded in [loaded for loaded in sys.modules if loaded.startswith("spicy_lsp.resolve")]:
        del sys.modules[loaded]
    importlib.import_module(f"spicy_lsp.resolve.{name}")
"""


def test_the_resolvers_modules_import_each_other_in_any_order():
    assert subprocess.run([sys.executable, "-c", IMPORT_EACH_FIRST]).returncode == 0

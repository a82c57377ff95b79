"""Runs the product and its peers in turn, and prints their figures and ratios."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.speed import commands, editor

ROWS = {
    "keystroke": editor.keystroke,
    "real-files": editor.real_files,
    "features": editor.features,
    "start": editor.start,
    "memory": editor.memory,
    "stdlib": commands.standard_library,
    "dense": commands.dense,
    "applications": commands.applications,
    "small": commands.small_file,
    "scale": commands.scale,
}


def main() -> None:
    listed = "\n".join(f"  {name:14}{row.__doc__}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description=__doc__,
        epilog=f"names:\n{listed}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="what to measure (default: everything)")
    parser.add_argument("--quick", action="store_true", help="a tenth of the repeats, for a rough figure")
    options = parser.parse_args()
    if unknown := set(options.names) - ROWS.keys():
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    # An installed package has its bytecode; the warm-up runs write it here.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in options.names or ROWS:
        print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as folder:
            os.environ |= {"SPICY_LSP_OFFLINE": "1", "SPICY_LSP_CACHE_DIR": cache}
            ROWS[name](Path(folder), 0.1 if options.quick else 1)


main()

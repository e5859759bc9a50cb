"""Measures notesync beside the alternative, in one run."""

import argparse
import os
import platform
import tempfile
import time
from importlib import import_module
from pathlib import Path

from tests.user import become_own_user

PARTS = ("history", "bill", "month", "passes", "large", "backfill", "wide", "growth")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)} [default: all]")
    parser.add_argument("--short", action="store_true", help="fewer runs, or a part of the input")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores\n")
    for name in options.parts or PARTS:
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            use_own_folders(Path(folder))
            print(f"| {name} | notesync | against | ratio |\n|---|---|---|---|")
            for row in import_module(f"benchmarks.{name}").measure(Path(folder), options.short):
                print(f"| {' | '.join(row)} |", flush=True)
        print(f"\nThat took {time.monotonic() - started:.0f} s.\n")


def use_own_folders(folder):
    """The user's settings, key and state play no part. Bytecode is cached, as in an install."""
    become_own_user(folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


if __name__ == "__main__":
    main()

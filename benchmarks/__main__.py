"""`python -m benchmarks [PART ...]` measures notesync beside the alternative, in one run."""

import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import backfill, bill, history, month, passes, wide
from tests.user import become_own_user

PARTS = {
    "history": history.measure,
    "bill": bill.measure,
    "month": month.measure,
    "passes": passes.measure,
    "backfill": backfill.measure,
    "wide": wide.measure,
}


def main(names):
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}. The parts are {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores\n")
    for name in names or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            use_own_folders(Path(folder))
            print(f"| {name} | notesync | against | ratio |\n|---|---|---|---|")
            for row in PARTS[name](Path(folder)):
                print(f"| {' | '.join(row)} |", flush=True)
            print()


def use_own_folders(folder):
    """The user's settings, key and state play no part. Bytecode is cached, as in an install."""
    become_own_user(folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


if __name__ == "__main__":
    main(sys.argv[1:])

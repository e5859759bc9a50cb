"""python -m benchmarks.stress [kills] [races] [flood]. Exits 1 if text or a change was lost."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.stress import flood, kills, races
from tests.user import become_own_user

TRIALS = {"kills": (kills.run, 200), "races": (races.run, 5_000), "flood": (flood.run, 20_000)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", help="[default: all three]")
    parser.add_argument("--scale", type=float, default=1, help="0.1 runs a tenth of each")
    options = parser.parse_args()
    if unknown := set(options.trials) - TRIALS.keys():
        parser.error(f"there is no trial {unknown.pop()}")
    failures = 0
    for name in options.trials or TRIALS:
        run, count = TRIALS[name]
        with tempfile.TemporaryDirectory() as scratch:
            become_own_user(scratch)
            root = Path(scratch, "vault").resolve()
            root.mkdir()
            failures += run(root, max(round(count * options.scale), 1))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

"""First passes and quiet passes at 100,000 notes."""

from benchmarks.passes import at_size


def measure(folder, short):
    yield from at_size(folder, 100_000, runs=1 if short else 3)

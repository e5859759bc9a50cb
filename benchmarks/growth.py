"""Each step of a subject's life, with a scripted model, on wide vaults of two sizes."""

import gc
import resource
import signal
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from benchmarks.shapes import CLIENT, NAME, SHAPES, SHARED, WIDE
from notesync.report.listing import listing
from notesync.report.prep import prep
from notesync.report.suggest import suggested
from tests.user import become_own_user
from tests.world import WITH_MODEL, World

CAP_SECONDS, CAP_BYTES = 300, 2 * 10**9
_ACCOUNT = WITH_MODEL + "concurrency = 16\n[budget]\nusd = 1000\ncalls = 100000\n"
_NEWS = "Journal/2031-03-04.md"
_END = "<!-- notesync:end"


class _World(World):
    def _disk(self):
        return {}  # comparing every file after every pass would be most of the time


def _after(change):
    def step(world):
        change(world)
        world.wait(hours=1)

    return step


STEPS = {
    "reading": lambda world: world.vault.look(),
    "first summaries": lambda world: world.run(),
    "an update": _after(
        lambda world: world.write(_NEWS, f"[[{NAME}]] paid.\n\n- [ ] Thank [[{NAME}]]\n")
    ),
    "a relist": _after(lambda world: world.edit(_NEWS, "[ ]", "[x]")),
    "an edit of the wide note": _after(lambda world: world.append(WIDE, f"\n[[{NAME}]] left.\n")),
    "a correction": _after(lambda world: world.edit(CLIENT, _END, f"Ask Ines.\n{_END}")),
    "`status` and `why`": lambda world: (world.status(), world.why(CLIENT)),
    "`list`": lambda world: listing(world.vault, None, None),
    "`prep`": lambda world: prep(world.vault, CLIENT),
    "`suggest`": lambda world: suggested(world.vault),
    "a purge": _after(lambda world: world.write(WIDE, "#private\n\n" + world.read(WIDE))),
}


def measure(folder, short):
    """A short run has no model where subjects share the text, and shows only the slowest step."""
    for number, shape in enumerate(SHAPES):
        account = "" if short and shape in SHARED else _ACCOUNT
        try:
            small, small_state = _capped(folder / f"{number}-small", shape, 1, account)
            large, large_state = _capped(folder / f"{number}-large", shape, 10, account)
        except (BrokenProcessPool, MemoryError):
            yield shape, "over the cap", "", ""
            continue
        slowest = max(large, key=large.get)
        yield _row(shape, sum(large.values()), sum(small.values()), "s")
        for step in [slowest] if short else STEPS:
            yield _row(f"… {step}", large[step], small[step], "s")
        yield _row("… its state", large_state, small_state, "MB")


def _row(measure, large, small, unit):
    return measure, f"{large:.2f} {unit}", f"a tenth: {small:.2f} {unit}", f"{large / small:.1f}x"


def _capped(*arguments):
    with ProcessPoolExecutor(1, initializer=_set_caps) as process:
        return process.submit(live, *arguments).result()


def _set_caps():
    signal.alarm(CAP_SECONDS)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))


def live(folder, shape, size, account=_ACCOUNT):
    """The CPU seconds of each step, and the megabytes of state after the first summaries."""
    become_own_user(folder)
    warm_up = _World(folder / "warm-up", {CLIENT: "They buy.\n", WIDE: f"[[{NAME}]] won 1.\n"})
    for step in STEPS.values():  # so that no import is timed
        step(warm_up)
    gc.freeze()
    world = _World(folder / "vault", SHAPES[shape](size), account=account)
    seconds, megabytes = {}, 0
    for name, step in STEPS.items():
        started = time.process_time()
        step(world)
        seconds[name] = time.process_time() - started
        if name == "first summaries":
            megabytes = _state_bytes(world.vault.store.database) / 1e6
    return seconds, megabytes


def _state_bytes(database):
    return database.value("PRAGMA page_count") * database.value("PRAGMA page_size")

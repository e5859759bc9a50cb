"""Calls in a month of daily-note life, with default settings, against the script's own."""

import datetime as dt
from collections import Counter

from benchmarks.bill import cents, one_call
from benchmarks.life import Life
from benchmarks.replay import Replay, Script, write_files
from benchmarks.timing import row
from benchmarks.vault import LAST_DAY, generate
from benchmarks.writer import Writer
from notesync.model import DAY, HOUR, MINUTE

NOTES = 400
SEED = 7


def measure(folder, short):
    days = 7 if short else 30
    generate(folder / "start", NOTES, SEED)
    files = sorted([*(folder / "start").rglob("*.md"), folder / "start/Pipeline.csv"])
    texts = {f.relative_to(folder / "start").as_posix(): f.read_text("utf-8") for f in files}
    writer = Writer()
    replay = Replay(folder / "notesync", "", writer, patient=True)
    script, nightly = Script(folder / "start"), Script(folder / "start")

    bill = Counter()  # of the script that runs after each save

    def calls_of(runner):
        calls = runner.run(path for path in replay.texts if path.startswith("Clients/"))
        for name, sources in calls.items() if runner is script else ():
            bill.update(one_call(name.decode(), sources.decode().split("\0")))
        return len(calls)

    start = dt.datetime.combine(LAST_DAY, dt.time(20)).timestamp()
    replay.save(texts, start)
    replay.wait_until(start + HOUR)
    calls_of(script), calls_of(nightly)
    writer.count.clear()  # the first summaries are not counted
    bill.clear()
    saves, ours, theirs, once_a_day = Counter(), Counter(), Counter(), 0
    for at, habit, changed in Life(texts, SEED).saves(days):
        replay.wait_until(at)
        if habit == "rollover":
            once_a_day += calls_of(nightly)
        before = writer.count["calls"]
        replay.save(changed, at)
        replay.wait_until(at + 1.5 * MINUTE)  # before the next save
        write_files(script.root, changed)
        saves[habit] += 1
        ours[habit] += writer.count["calls"] - before
        theirs[habit] += calls_of(script)
    replay.wait_until(start + days * DAY + HOUR)
    once_a_day += calls_of(nightly)

    total = writer.count["calls"]
    yield row("the bill", cents(writer.count), cents(bill), "¢")
    yield row(f"calls for {saves.total()} saves in {days} days", total, theirs.total(), "")
    yield row("the same", total, once_a_day, "", "script run only at night")
    for habit, number in saves.most_common():
        yield f"{habit}, {number} saves", str(ours[habit]), f"script {theirs[habit]}", ""
    yield "later: age-outs and calls that waited", str(total - ours.total()), "script 0", ""
    yield "reviews among the calls", str(writer.count["reviews"]), "", ""

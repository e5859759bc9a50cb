"""The other commands with a year of ledger behind them, and the awkward vaults."""

import os
import time
from contextlib import closing
from random import Random
from statistics import median

from benchmarks.timing import notesync, row, script_command, timed
from benchmarks.vault import generate
from notesync.config.places import vault_folder
from notesync.model import DAY
from notesync.model.calls import Call, Outcome, Trigger
from notesync.store.state import STATE_FILE, Store

CALLS_A_DAY = 300
# Notes that would trip a careless pattern. Each unit is repeated where the @ stands.
ODD = [
    ("@", "a:: b\n"),
    ("@", "#a\n"),
    ("@", "[!a]\n\n"),
    ("@", "%% a %% "),
    ("@", "<!-- a\n"),
    ("@ %%", "``` a\n"),
    ("@ private", "[["),
    ("tags:: @", "[[a"),
    ("date:: @", "2031-03-04 "),
    ("---\n@!", "~~~\n"),
    ("---\ntags: #a@b\n---", " "),
    ("---\n@\nprivate", "\n"),
    ("- [ ] Orlen Bakery @", "due 1/2/2031 "),
    ("Orlen Bakery #private@", " private"),
]


def measure(folder, short):
    vault = folder / "vault"
    generate(vault, 10_000, seed=3)
    clients = sorted((vault / "Clients").iterdir())
    notesync(vault, "run", "--once")
    script = script_command(vault, folder / "script")
    timed(script)
    _add_a_year(vault, [f"Clients/{client.name}" for client in clients])
    for command in (
        ["status"],
        ["log"],
        ["cost", "--days", "365"],
        ["history", clients[0]],
        ["check"],
        ["audit"],
        ["suggest"],
        ["report"],
        ["run", "--dry-run"],
        ["refresh", clients[0]],
        ["init", "--yes"],
    ):
        seconds = median(notesync(vault, *command) for _ in range(1 if short else 3))
        yield row(f"`{' '.join(word for word in command if isinstance(word, str))}`", seconds)
    for change in (
        _alias,
        _new_subject,
        _rename,
        _checkout,
        _large_note,
        _many_mentions,
        _large_table,
    ):
        for what in change(vault, clients):
            ours = notesync(vault, "run", "--once")
            yield row(f"`run --once` after {what}", ours, timed(script))
    yield row(f"the slowest of {len(ODD)} odd notes of 200 kB", max(_odd_notes(vault, clients)))
    yield row("`clean`", notesync(vault, "clean", "--yes"))


def _add_a_year(vault, subjects):
    chance, store = Random(0), Store(vault_folder(vault) / STATE_FILE)
    with closing(store.database), store.transaction():
        for number in range(365 * CALLS_A_DAY, 0, -1):
            at, subject = time.time() - number * DAY / CALLS_A_DAY, chance.choice(subjects)
            outcome = chance.choice([Outcome.CHANGED] * 8 + [Outcome.REWORDED, Outcome.UNCHANGED])
            store.ledger.add(
                Call(at, subject, "client", Trigger.SOURCES, "a-model", outcome, 900, 90, 1e-4)
            )


def _append(file, text):
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def _alias(vault, clients):
    clients[1].write_text(clients[1].read_text().replace("type:", "aliases: [Zed Works]\ntype:"))
    yield "a new alias"


def _new_subject(vault, clients):
    (vault / "Clients/Yarrow Boats.md").write_text("They build boats.\n")
    yield "a new subject"


def _rename(vault, clients):
    (vault / "Old").mkdir()
    for file in sorted((vault / "Meetings").iterdir())[:2000]:
        file.rename(vault / "Old" / file.name)
    notesync(vault, "run", "--once")
    (vault / "Old").rename(vault / "Older")
    yield "renaming a folder of 2,000 notes"


def _checkout(vault, clients):
    for file in vault.rglob("*.md"):
        os.utime(file)
    yield "touching every file"


def _large_note(vault, clients):
    text = "".join(file.read_text() for file in sorted((vault / "Journal").iterdir())[:520])
    _append(clients[2], text)
    yield "a subject's note grows to 1 MB"
    _append(clients[2], "\nOne more line.\n")
    yield "one line more in it"


def _many_mentions(vault, clients):
    files = sorted((vault / "Journal").iterdir())[-1000:]
    for file in files:
        _append(
            file, "".join(f"\nVisit {n} to [[{clients[3].stem}]] went well.\n" for n in range(5))
        )
    yield "5,000 new mentions of one subject"
    _append(files[-1], f"\nOne more visit to [[{clients[3].stem}]].\n")
    yield "one mention more"


def _odd_notes(vault, clients):
    for frame, unit in ODD:
        text = frame.replace("@", unit * (200_000 // len(unit))) + " Orlen Bakery"
        (vault / "Odd.md").write_text(text.replace("Orlen Bakery", clients[5].stem))
        yield notesync(vault, "run", "--once")


def _large_table(vault, clients):
    rows = (f"{clients[n % len(clients)].stem},Order {n},{n % 977}\n" for n in range(50_000))
    _append(vault / "Orders.csv", "Client,Item,Amount\n" + "".join(rows))
    yield "a new CSV of 50,000 rows"
    _append(vault / "Orders.csv", f"{clients[4].stem},A late order,5\n")
    yield "one row more"

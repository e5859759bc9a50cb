"""The real heartbeat on a real folder, with a wound clock, the test model, and no threads."""

import datetime as dt
import os
import shutil
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from notesync.config.account import account_file
from notesync.config.places import vault_folder
from notesync.heartbeat.beat import Heartbeat
from notesync.index.moved import register
from notesync.plan.verdict import hand_edit
from notesync.report.status import status
from notesync.report.why import why
from notesync.store.inbox import Request
from notesync.vault import Vault
from tests.model import Model

CLIENT = "Clients/Orlen Bakery.md"
DAILY = "Journal/2031-03-04.md"
BASE_VAULT = {
    CLIENT: "---\nstatus: active\ntags: [retainer]\n---\n# Orlen Bakery\n\nThey bake rye bread.\n",
    DAILY: "- [ ] Send quote to [[Orlen Bakery]]\n\nThe boiler man came.\n",
}
WITH_MODEL = 'provider = "anthropic"\n'


class Effect(NamedTuple):
    """The subject of each call but a review, and the path of each write."""

    calls: list
    writes: list


NOTHING = Effect([], [])
WRITE_ONLY = Effect([], [CLIENT])
ONE_CALL_ONE_WRITE = Effect([CLIENT], [CLIENT])


def snapshot(folder, suffixes, above=""):
    """The modified time and bytes of each. This runs twice a pass, and pathlib is too slow."""
    found = {}
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                found |= snapshot(entry.path, suffixes, f"{above}{entry.name}/")
            elif entry.name.endswith(suffixes) and entry.is_file():
                with open(entry.path, "rb", buffering=0) as file:
                    found[above + entry.name] = os.fstat(file.fileno()).st_mtime_ns, file.read()
    return found


class World:
    def __init__(self, root, files, settings="", account=WITH_MODEL, start="2031-03-04 09:00"):
        """`settings` is notesync.toml, and `account` is config.toml: "" means the digest."""
        self.root, self.model = root.resolve(), Model()
        self.now = dt.datetime.fromisoformat(start).timestamp()
        self.events, self.told, self.heartbeat = set(), [], None
        self.set_account(account)
        for path, text in {"notesync.toml": settings, **files}.items():
            self.write(path, text)

    # What the user does

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        self.events.add(path)

    def append(self, path, text):
        self.write(path, self.read(path) + text)

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def tick_task(self):
        self.edit(DAILY, "- [ ]", "- [x]")

    def delete(self, path):
        (self.root / path).unlink()
        self.events.add(path)

    def rename(self, old, new):
        os.renames(self.root / old, self.root / new)
        self.events |= {old, new, old + "/", new + "/"}

    def set_account(self, text):
        account_file().parent.mkdir(parents=True, exist_ok=True)
        account_file().write_text(text)

    def ask(self, action, *paths):
        paths = paths or (CLIENT,)
        self.vault.look(paths)
        subject = self.vault.store.subjects.get(paths[0])
        self.vault.inbox.send(Request(action, paths, hand_edit(subject) if subject else ""))
        return self.run()

    # The daemon

    @property
    def vault(self):
        if not self.heartbeat:
            register(self.root)
            vault = Vault(self.root, lambda: self.now, commits=True)
            self.heartbeat = Heartbeat(vault, self.submit, self._tell, connect=lambda _: self.model)
        return self.heartbeat.vault

    def submit(self, work):
        future = Future()
        future.set_result(work())
        return future

    def _tell(self, path, what):
        self.told.append((path, what))

    def stop(self):
        if self.heartbeat:
            self.heartbeat.vault.close()
        self.heartbeat = None

    def restart(self):
        self.stop()
        return self.run()

    def lose_state(self):
        self.stop()
        shutil.rmtree(vault_folder(self.root))

    def beat(self, **options):
        """One pass. Writes are seen on the disk, and come back as events, as they really do."""
        ledger = self.vault.store.ledger
        events, self.events = self.events, set()
        before, calls = self._disk(), ledger.total().total
        self.heartbeat.beat(events, **options)
        changed = {path for path, state in self._disk().items() if before.get(path) != state}
        writes = sorted(changed - self.events)  # less those of an editor, during a call
        self.events |= changed
        new = ledger.total().total - calls
        sql = "SELECT subject, outcome FROM ledger WHERE outcome != 'no call' ORDER BY rowid DESC"
        rows = self.vault.store.database.run(f"{sql} LIMIT ?", new).fetchall()
        return Effect([path for path, outcome in rows[::-1] if outcome != "reviewed"], writes)

    def run(self, seconds=100, **options):
        """Let that long pass, doing whatever falls due."""
        end, total = self.now + seconds, Effect([], [])
        options = {"tick": True, **options}
        for _ in range(5000):
            calls, writes = self.beat(**options)
            total.calls.extend(calls)
            total.writes.extend(writes)
            heartbeat, options = self.heartbeat, {}
            is_landing = heartbeat.in_flight and not heartbeat.is_standing_by
            if heartbeat.has_work or is_landing or self.events:
                continue
            if heartbeat.next_at is None or heartbeat.next_at > end:
                self.now = end
                return total
            self.now = max(self.now + 0.001, heartbeat.next_at)
        raise AssertionError("it never goes quiet")

    def wait(self, **how_long):
        """Wind the clock on in one step, and then run."""
        self.now += dt.timedelta(**how_long).total_seconds()
        return self.run()

    def _disk(self):
        return snapshot(self.root, ".md")

    # What notesync says

    def verdict(self, path=CLIENT):
        return self.vault.verdicts([path])[path]

    def status(self):
        return status(self.vault)

    def why(self, path=CLIENT):
        return why(self.vault, path)

    def sources(self, path=CLIENT):
        return [source.text for source in self.vault.sources(path)]

    def summary(self, path=CLIENT):
        return self.read(path).partition("<!-- notesync:start")[2].partition("notesync:end")[0]

    def outcomes(self):
        """But for reviews."""
        calls = self.vault.store.ledger.latest(10_000)
        return [call.outcome for call in calls if call.outcome != "reviewed"]

    def everything_sent(self):
        sent = (*self.model.prompts, *self.model.reviews)
        return "\n".join(prompt.system + prompt.user for prompt in sent)

"""A seeded day in the life of two machines, with everything going wrong.

Run many seeds with `python -m tests.simulation FIRST LAST`.
"""

import os
import random
import re
import sys
import tempfile
from concurrent.futures import Future
from pathlib import Path
from unittest.mock import patch

from notesync.store.inbox import Request
from notesync.summarize.providers import CallError, ProviderError
from notesync.vault import Vault
from notesync.write import in_place
from tests.disk import without_syncs
from tests.model import reply
from tests.user import become_own_user
from tests.world import NOTHING, WITH_MODEL, World, snapshot

NAMES = ["Orlen Bakery", "Tern Pottery", "Quill Press"]
SUBJECT_FOLDERS = ["Clients", "Projects", "Archive/Clients", "Inbox"]
SETTINGS = [
    "",
    '[kinds.company]\nnote = "Company.md"\n[kinds.brief]\nnote = "Brief.md"\n',
    '[kinds.client]\nproperty = "summary"\n[kinds.weekly]\nnote = "Weeks/{date}.md"\n',
    'ignore = ["Old/"]\n[timing]\ntyping_seconds = 0\nsettle_seconds = 0\n',
]
OURS = re.compile(r"<!-- notesync:start.*?<!-- notesync:end -->\n|^summary: [^\n]*\n", re.S | re.M)


MOVED = re.compile(r"^20\d\d-\d\d-\d\d: .*\n", re.M)  # a correction, below its block
ONLY_TYPED = re.compile(r"20\d\d-\d\d-\d\d:(?: (?:…|w\d+x))+\n")
BLOCK = re.compile(r"(<!-- notesync:start.*\n)((?:>.*\n)+)")


class Crash(BaseException):
    pass


class Machine(World):
    """Its calls take a while, and it remembers which files someone else has changed."""

    def __init__(self, *arguments, **options):
        self.edited, self.flying, self.is_slow = set(), [], True
        self.has_published = False
        super().__init__(*arguments, **options)

    def write(self, path, content):
        super().write(path, content)
        self.has_published |= "publish: true" in content
        self.edited.add(path)

    def submit(self, work):
        self.flying.append((Future(), work()))
        future = self.flying[-1][0]
        if not self.is_slow:
            self.land()
        return future

    def land(self):
        while self.flying:
            future, result = self.flying.pop()
            future.set_result(result)

    def published_edits(self):
        store = self.vault.store
        edits = (s for path in store.records for _, s in store.history.of(path) if s.block.edited)
        return list(edits) if self.has_published else []

    def notes(self):
        files = snapshot(self.root, (".md", ".csv"))
        return {path: data.decode() for path, (_, data) in files.items()}


class Simulation:
    def __init__(self, folder, seed):
        self.random = chance = random.Random(seed)
        self.typed = {f"Clients/{n}.md": f"---\nstatus: active\n---\nAbout {n}.\n" for n in NAMES}
        self.typed |= {"Journal/2031-03-04.md": "", "Pipeline.csv": "Client,Stage\n"}
        self.typed["People/Ada Brell.md"] = "---\nstatus: active\n---\nA buyer.\n"
        options = {
            "settings": chance.choice(SETTINGS),
            "account": chance.choice(['provider = "digest"', WITH_MODEL, WITH_MODEL]),
        }
        count = 2 if chance.random() < 0.3 else 1
        self.machines = [Machine(folder / f"m{n}", self.typed, **options) for n in range(count)]
        self.main, self.synced = self.machines[0], dict(self.typed)
        self.words = (f"w{n}x" for n in range(10**6))
        self.corrections, self.secrets, self.steps = [], {}, []
        self.copies = {}  # of each note: its earlier blocks
        for number, machine in enumerate(self.machines):
            machine.model.voice, machine.model.always = "z" * number, self.fault

    def run(self):
        steps = [self.add_line] * 4 + [self.beat] * 8 + [self.wind] * 3 + [self.sync] * 2
        steps += [
            self.tick,
            self.drop_line,
            self.rename,
            self.delete,
            self.create,
            self.set_property,
        ]
        steps += [
            self.upset_events,
            self.crash,
            self.request,
            self.correct,
            self.add_row,
            self.hide,
            self.change_settings,
        ]
        steps += [self.replace_everywhere, self.lint, self.merge_lines, self.old_copy, self.hide]
        for _ in range(self.random.randint(10, 45)):
            step = self.random.choice(steps)
            self.steps.append(step.__name__)
            step()
            self.keep_copies()
        self.settle()
        for machine in self.machines:
            self.check(machine)

    # The user, who works on the first machine

    def pick(self, suffix=".md"):
        return self.random.choice(sorted(p for p in self.typed if p.endswith(suffix)) or [None])

    def change(self, path, edit):
        """The same edit goes into the note, and into the record of what was typed."""
        if path:
            self.typed[path] = edit(self.typed[path])
            self.main.write(path, edit(self.main.read(path)))

    def add_line(self):
        name, word = self.random.choice([*NAMES, "Nickname Ltd"]), next(self.words)
        line = self.random.choice(
            [
                f"{word} met [[{name}]].",
                f"{word} rang {name}.",
                f"- [ ] {word} for [[{name}]] 📅 2031-03-0{self.random.randint(4, 9)}",
                f"{word} is about nobody.",
                f"{word} heard from {name.split()[0]}.\n\nThey are busy.",
                f"{word} saw Ada and {name.split()[0]}s van.",
                f"Call with [[{name}]]\n- {word} was said.",
                f"{word} met [[Ada Brell]].",
                f"{word} wrote to {name.lower().replace(' ', '-')}.",
                f"- [ ] Send the samples to [[{name}]]",
                f"![[2031-03-0{self.random.randint(3, 5)}]] for [[{name}]]",
            ]
        )
        self.change(self.pick(), lambda text: f"{text}\n{line}\n")

    def add_row(self):
        row = f"{self.random.choice(NAMES)},{next(self.words)}\n"
        self.change(self.pick(".csv"), lambda text: text + row)

    def tick(self):
        old, new = self.random.sample(["\n- [ ]", "\n- [x]"], 2)
        self.change(self.pick(), lambda text: text.replace(old, new, 1))

    def drop_line(self):
        path = self.pick()
        if path and (found := re.search(r"(?m)^\nw\d+x [^\n]*\n", self.typed[path])):
            self.change(path, lambda text: text.replace(found[0], "", 1))

    def set_property(self):
        line = self.random.choice(
            [
                "aliases: [Nickname Ltd]",
                "notesync: false",
                "a: [",
                "type: person",
                "publish: true",
                'company: "[[Quill Press]]"',
            ]
        )

        def toggle(text):
            if f"\n{line}\n" in text:
                return text.replace(f"\n{line}\n", "\n")
            return text.replace("\nstatus: active\n", f"\nstatus: active\n{line}\n")

        self.change(self.pick(), toggle)

    def hide(self):
        path = self.pick()
        if path and (found := re.search(r"\n(w\d+x) met [^\n#]*\n", self.typed[path])):
            self.change(path, lambda text: text.replace(found[0], found[0][:-1] + " #private\n"))
            self.secrets[found[1]] = len(self.main.model.prompts)
            self.expect_in_no_block(found[1])

    def expect_in_no_block(self, word):
        """After one pass. A second machine may have quoted a line that this one never saw."""
        if len(self.machines) == 1:
            self.main.beat(rescan="the timer")
            self.main.now += 1  # new settings rest for a moment
            self.main.beat()
            for name, text in self.main.notes().items():
                assert word not in "".join(OURS.findall(text)).lower(), f"{word} is still in {name}"

    def create(self):
        path = f"{self.random.choice(SUBJECT_FOLDERS)}/{self.random.choice(NAMES)}.md"
        path = self.random.choice([path, f"Journal/2031-03-0{self.random.randint(1, 9)}.md"])
        if path not in self.typed:
            self.typed[path] = f"---\nstatus: active\n---\n{next(self.words)} begins.\n"
            self.main.write(path, self.typed[path])

    def rename(self):
        old = self.pick()
        new = old and f"{self.random.choice([*SUBJECT_FOLDERS, 'Old'])}/{Path(old).name}"
        if old and new not in self.typed:
            self.typed[new] = self.typed.pop(old)
            self.main.rename(old, new)
            self.main.edited |= {old, new}

    def delete(self):
        if path := self.pick():
            self.corrections = [
                word for word in self.corrections if word not in self.main.read(path)
            ]
            del self.typed[path]
            self.main.delete(path)
            self.main.edited.add(path)

    def correct(self):
        if (path := self.pick()) and "> **" in self.main.read(path):
            self.corrections.append(next(self.words))
            self.main.edit(path, "> **", f"> **{self.corrections[-1]} ")

    # Their tools

    def replace_everywhere(self):
        if found := re.findall(r"(w\d+x) (?:rang|wrote|for) ", "".join(self.typed.values())):
            old, new = self.random.choice(found), next(self.words)
            self.typed = {path: text.replace(old, new) for path, text in self.typed.items()}
            for path, text in self.main.notes().items():
                if old in text:
                    self.main.write(path, text.replace(old, new))

    def lint(self):
        old, new = self.random.choice(
            [("> - ", "> * "), ("**", "__"), (". ([[", ".\n>   ([["), ("noted ", "==noted== ")]
        )
        for path, text in self.main.notes().items():
            if (linted := BLOCK.sub(lambda b: b[1] + b[2].replace(old, new), text)) != text:
                self.main.write(path, linted)

    def keep_copies(self):
        """Only of blocks with no word of the user's, who would not mind seeing those again."""
        for path, text in self.main.notes().items():
            block = BLOCK.search(text)
            if block and "✎" not in block[0] and not any(w in block[0] for w in self.corrections):
                self.copies.setdefault(path, {})[block[0]] = None

    def with_old_block(self, mix):
        path = self.pick()
        now = path in self.copies and BLOCK.search(self.main.read(path))
        if now and not any(word in now[0] for word in self.corrections):
            self.main.edit(path, now[0], mix(now[0], self.random.choice([*self.copies[path]])))
            for word in self.secrets:
                self.expect_in_no_block(word)

    def old_copy(self):
        self.with_old_block(lambda now, old: old)

    def merge_lines(self):
        """As a sync does that keeps the lines of both sides, and one side's marker."""

        def merged(now, old):
            lines, more = (re.findall(r".*\n(?:>   .*\n)*", each) for each in (now, old))
            more = [line for line in more[1:] if line not in lines and "Digest" not in line]
            return "".join([*lines[:2], *more, *lines[2:]])

        self.with_old_block(merged)

    def change_settings(self):
        settings = self.random.choice(SETTINGS)
        for machine in self.machines:
            machine.write("notesync.toml", settings)

    def request(self):
        action = self.random.choice(["refresh", "retry", "undo"])
        if path := self.random.choice(sorted(self.main.notes()) or [None]):
            self.main.vault.inbox.send(Request(action, (path,)))
            self.main.beat()

    # Everything else

    def fault(self, prompt):
        faults = [
            "",
            CallError("Slow.", True),
            ProviderError("Down."),
            reply(prompt, "It is $99,000."),
        ]
        return self.random.choice(faults) if self.random.random() < 0.25 else None

    def beat(self):
        machine = self.random.choice(self.machines)
        if self.random.random() < 0.7:
            machine.land()
        for _ in range(self.random.randint(1, 4)):
            machine.beat(tick=self.random.random() < 0.2)

    def wind(self):
        seconds = self.random.choice([3, 40, 40, 40, 4000, 90_000, -4000])
        for machine in self.machines:
            machine.now += seconds

    def upset_events(self):
        """Some are dropped, and old ones come again, out of their order."""
        kept = {path for path in sorted(self.main.events) if self.random.random() < 0.5}
        self.main.events = kept | {
            p for p in sorted(self.main.edited) if self.random.random() < 0.3
        }

    def crash(self):
        """In the middle of a write, if one comes."""
        left = self.random.randint(0, 3)

        def write(descriptor, data):
            nonlocal left
            left -= 1
            written = really_write(descriptor, data if left >= 0 else data[: len(data) // 2])
            if left < 0:
                raise Crash
            return written

        really_write = os.write
        self.main.now += 40
        with patch.object(in_place.os, "write", write):
            try:
                for _ in range(4):
                    self.main.land()
                    self.main.beat()
            except Crash:
                pass
        self.main.stop()
        self.main.flying.clear()
        self.main.beat()
        if self.random.random() < 0.15:
            self.main.lose_state()

    def sync(self, share=0.6):
        """A copier that carries some files across. In a conflict, the first machine wins."""
        if len(self.machines) == 1:
            return False
        main, other = self.machines
        here, there = main.notes(), other.notes()
        differing = [p for p in sorted({*here, *there}) if here.get(p) != there.get(p)]
        for path in [path for path in differing if self.random.random() < share]:
            is_ours = here.get(path) != self.synced.get(path) or path not in there
            target, text = (other, here.get(path)) if is_ours else (main, there[path])
            target.delete(path) if text is None else target.write(path, text)
            target.edited.add(path)
            self.synced[path] = text
        return bool(differing)

    def settle(self):
        for machine in self.machines:
            machine.model.always, machine.is_slow = None, False
            machine.land()
        for _ in range(12):
            carried = self.sync(share=1)
            effects = [m.run(seconds=4 * 3600, rescan="the timer") for m in self.machines]
            if not carried and all(effect == NOTHING for effect in effects):
                return
        raise AssertionError("it never goes quiet")

    # What must hold

    def check(self, machine):
        notes, store = machine.notes(), machine.vault.store
        for path, typed in self.typed.items():
            left = OURS.sub("", notes[path]).replace("---\n---\n", "")
            is_corrected = MOVED.search(left) and MOVED.sub("", left).split() == typed.split()
            assert left == typed or is_corrected, notes[path]
            assert all(map(ONLY_TYPED.fullmatch, MOVED.findall(left))), notes[path]
        assert all(
            p in ("Company.md", "Brief.md") or "Weeks/" in p
            for p in notes.keys() - self.typed.keys()
        )
        # A published note loses an edited block that no state knows, and a copy is filed.
        filed = [s.block.body for m in self.machines for s in m.published_edits()]
        for word in self.corrections:
            assert any(word in text for text in (*notes.values(), *filed)), f"{word} is lost"
        for subject in machine.status().subjects:
            assert subject.state in ("fresh", "held", "parked") or "burst" in subject.reason, (
                subject
            )
            assert subject.reason
        assert not (own := [e for e in store.journal.entries() if e.path not in machine.edited]), (
            own
        )
        assert store.writes.pending() == []
        self.check_against_scratch(machine)
        for word, since in self.secrets.items() if len(self.machines) == 1 else ():
            assert all(word not in prompt.user for prompt in machine.model.prompts[since:]), word
        for word in self.secrets if machine is self.main else ():
            assert not any(word in "".join(OURS.findall(text)) for text in notes.values()), word

    def check_against_scratch(self, machine):
        scratch = Vault(machine.root, lambda: machine.now, from_scratch=True)
        scratch.look()
        machine.vault.look(())  # the last run may have ended just past midnight
        kept, found = (
            {path: s for path, s in vault.store.subjects.items() if not s.is_overview}
            for vault in (machine.vault, scratch)
        )
        scratch.close()
        # An unreadable note keeps its old sources and names, which a new scan cannot know.
        if not any("a: [" in text for text in self.typed.values()):
            assert {p: s.fingerprint for p, s in kept.items()} == {
                p: s.fingerprint for p, s in found.items()
            }


def simulate(folder, seed):
    simulation = Simulation(folder, seed)
    try:
        simulation.run()
    except Exception as error:
        error.add_note(f"seed {seed}: {' '.join(simulation.steps)}")
        raise
    finally:
        for machine in simulation.machines:
            machine.stop()


@without_syncs()
def main(first, last, simulate=simulate):
    failed = 0
    for seed in range(first, last):
        with tempfile.TemporaryDirectory() as folder:
            become_own_user(folder)
            try:
                simulate(Path(folder), seed)
            except Exception as error:
                failed += 1
                where = error.__traceback__
                while where.tb_next:
                    where = where.tb_next
                print(seed, f"{where.tb_frame.f_code.co_name}:{where.tb_lineno}", repr(error)[:300])
    print(f"{last - first} seeds, {failed} failed")
    return failed


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))

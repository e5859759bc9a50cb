"""A seeded month of someone who keeps daily notes, as one save after another."""

import datetime as dt
import re
from random import Random

from benchmarks.vault import LAST_DAY, Author

# How often each is done, against the others. The mix is invented, and decides the result.
HABITS = {"prose": 8, "news": 4, "new task": 4, "tick": 4, "typo": 2, "link": 1, "rename": 0.2}
SAVES_A_DAY = 20
_OPEN_TASK = re.compile(r"(?m)^- \[ \] .*\n")
_LINKED_PROSE = re.compile(r"(?m)^(?![-#]).*\[\[.*$")


class Life:
    def __init__(self, texts, seed):
        self._texts, self._rng = dict(texts), Random(seed)
        self._clients = sorted(path[8:-3] for path in texts if path.startswith("Clients/"))
        self._author = Author(self._rng, self._clients)
        self._day = LAST_DAY

    def saves(self, days):
        """The time, the habit and the changed files of each. They are minutes apart."""
        for _ in range(days):
            self._day += dt.timedelta(1)
            if self._day.weekday() >= 5:
                continue
            at = dt.datetime.combine(self._day, dt.time(8, 30)).timestamp()
            habits = self._rng.choices(list(HABITS), list(HABITS.values()), k=SAVES_A_DAY)
            for habit in ("rollover", *habits):
                at += self._rng.uniform(120, 2700)
                if files := getattr(self, "_" + habit.replace(" ", "_"))():
                    merged = self._texts | files
                    self._texts = {path: text for path, text in merged.items() if text is not None}
                    yield at, habit, files

    @property
    def _today(self):
        return f"Journal/{self._day}.md"

    def _journal(self):
        return sorted(path for path in self._texts if path.startswith("Journal/"))

    def _add(self, text):
        return {self._today: f"{self._texts[self._today]}\n{text}\n"}

    def _swap(self, paths, pattern, change):
        found = [(path, match) for path in paths for match in pattern.finditer(self._texts[path])]
        if not found:
            return {}
        path, match = self._rng.choice(found)
        return {
            path: match.string[: match.start()] + change(match[0]) + match.string[match.end() :]
        }

    def _rollover(self):
        """A new daily note, to which the last one's open tasks move."""
        last = self._journal()[-1]
        tasks = "".join(_OPEN_TASK.findall(self._texts[last]))
        return {
            last: _OPEN_TASK.sub("", self._texts[last]),
            self._today: f"# {self._day}\n\n{tasks}",
        }

    def _prose(self):
        return self._add(" ".join(self._author.prose(1, 3)))

    def _news(self):
        """One time in four, the name is typed without its link."""
        name = self._rng.choice(self._clients)
        said = name if self._rng.random() < 0.25 else f"[[{name}]]"
        return self._add(self._rng.choice(self._author.mentions).replace("{link}", said))

    def _new_task(self):
        task = self._author.task(self._day, f" for [[{self._rng.choice(self._clients)}]]")
        return self._add(task.replace("[x]", "[ ]"))

    def _tick(self):
        return self._swap([self._today], _OPEN_TASK, lambda task: task.replace("[ ]", "[x]"))

    def _typo(self):
        """A comma or a letter, in a recent passage about a client."""
        slips = [(", ", " "), (" the ", " teh "), (" teh ", " the ")]

        def mend(line):
            fitting = [slip for slip in slips if slip[0] in line] or [(".", "!")]
            return line.replace(*self._rng.choice(fitting), 1)

        return self._swap(self._journal()[-3:], _LINKED_PROSE, mend)

    def _link(self):
        plain = re.compile(rf"(?<!\[)(?:{'|'.join(self._clients)})(?!\])")
        return self._swap(self._journal()[-3:], plain, lambda name: f"[[{name}]]")

    def _rename(self):
        """Of a meeting note, or of a client with every link to it."""
        if self._rng.random() < 0.5:
            old = self._rng.choice(sorted(p for p in self._texts if p.startswith("Meetings/")))
            return {old: None, old.replace(".md", " notes.md"): self._texts[old]}
        old = self._rng.choice(self._clients)
        new = f"{old} Ltd"
        self._clients[self._clients.index(old)] = new
        relinked = {
            path: text.replace(f"[[{old}]]", f"[[{new}]]")
            for path, text in self._texts.items()
            if f"[[{old}]]" in text
        }
        note = self._texts[f"Clients/{old}.md"]
        return {**relinked, f"Clients/{old}.md": None, f"Clients/{new}.md": note}

"""Replays a real edit history, and counts calls and the text that they send."""

import json
import lzma
import os
import re
from collections import Counter
from pathlib import Path

from benchmarks.replay import Replay
from benchmarks.timing import row
from tests.model import Model, sources_in, subject_of

HISTORY = "logseq-docs-history.jsonl.xz"
SKIPPED = f"skipped: NOTESYNC_TEST_DATA has no {HISTORY}", "", "", ""
# Pacing is off, so that only the fingerprints and the prompts are compared.
SETTINGS = (
    '[kinds.topic]\nmatch = {}\n[timing]\nburst = 1000000\n[age_out_days]\ndefault = "never"\n'
)
KINDS = {"every page": ["page"], "features and tools": ["feature", "tool"]}


def read_commits(short):
    file = Path(os.environ.get("NOTESYNC_TEST_DATA", ""), HISTORY)
    lines = lzma.decompress(file.read_bytes()).splitlines() if file.exists() else []
    return list(map(json.loads, lines[: len(lines) // 4] if short else lines))


def history_replay(root, words, model):
    (root / "logseq").mkdir(parents=True)
    return Replay(root, SETTINGS.format(json.dumps(words)), model, patient=False)


def measure(folder, short):
    if not (commits := read_commits(short)):
        yield SKIPPED
        return
    for name, words in KINDS.items():
        tally = Tally(folder / name, words)
        for commit in commits:
            tally.apply(commit)
        count = tally.count
        yield row(f"calls, {name}", count["calls"], count["whole files"], "", "whole-file hash")
        yield row("source text sent", count["sent"] / 1e3, count["all"] / 1e3, "kB", "every source")
        yield "changes missed", str(len(tally.missed)), ", ".join(tally.missed[:5]), ""


class Tally:
    def __init__(self, root, words):
        model = Model()
        model.always = self._weigh
        self.replay = history_replay(root, words, model)
        self.vault, self.texts = self.replay.vault, self.replay.texts
        self.inputs, self.said, self.fingerprints = {}, {}, {}
        self.count, self.missed = Counter(), []

    def apply(self, commit):
        is_start = not self.texts
        self.replay.save(commit["files"], commit["time"])
        self._compare(commit)
        if is_start:
            self.count.clear()  # the first summaries cost every tool the same

    def _weigh(self, prompt):
        title, subjects = subject_of(prompt), self.vault.store.subjects
        # Of two subjects with one title, the smaller is counted, which flatters us least.
        every = [self.vault.sources(path) for path in subjects if subjects[path].title == title]
        self.count["calls"] += 1
        self.count["sent"] += sum(len(text.encode()) for text in sources_in(prompt).values())
        self.count["all"] += min(sum(len(s.text.encode()) for s in each) for each in every)

    def _compare(self, commit):
        store = self.vault.store
        for path, subject in store.subjects.items():
            inputs = {self.texts.get(file) for file in {path, *store.sources.files_of(path)}}
            self.count["whole files"] += inputs != self.inputs.get(path) and not subject.empty
            self.inputs[path] = inputs
            said = self._said_of(path, subject.title, commit["files"])
            if (
                said
                and subject.fingerprint == self.fingerprints.get(path)
                and not subject.unreadable
            ):
                self.missed.append(f"{path} at {commit['time']}")
            self.fingerprints[path] = subject.fingerprint

    def _said_of(self, path, title, changed):
        """A second opinion: whether the words of the note, or of a line linking it, changed.

        It leaves out what is no source by design: code, queries, templates and bookkeeping.
        """
        said = self.said.setdefault(path, {})
        before, link = set().union(*said.values()), f"[[{title}]]".lower()
        for file in changed if said else self.texts:
            text = self.texts.get(file, "").lower()
            text = "" if file.startswith("pages/Templates") else _NOT_PROSE.sub("", text)
            lines = text.split("\n") if file == path or link in text else ()
            kept = (line for line in lines if file == path or link in line)
            said[file] = {word for line in kept for word in re.findall(r"[^\W\d_]+", line)}
        return before != set().union(*said.values())


_NOT_PROSE = re.compile(
    r"(?ms)```.*?```|`[^`\n]*`|!\[.*?\]\(.*?\)(?:\{.*?\})?|\(\([\w-]+\)\)|:logbook:.*?:end:"
    r"|\{\{query.*?\}\}|#\+begin_query.*?#\+end_query"
    r"|^[\s-]*(?:id|collapsed|heading|updated-at|background-color|query-\S+)::[^\n]*"
)

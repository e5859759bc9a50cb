"""Replays a real edit history, and counts calls and the text that they send."""

import json
import lzma
import os
import re
from collections import Counter
from concurrent.futures import Future
from pathlib import Path

from msgspec.structs import replace
from notesync.assigning import assign

from benchmarks.timing import row
from notesync.config.account import account_file
from notesync.config.places import register
from notesync.heartbeat.beat import Heartbeat
from notesync.model.calls import Trigger
from notesync.summarize.prompt import build
from notesync.summarize.selection import Selection
from notesync.vault import Vault
from tests.model import Model, sources_in, subject_of

HISTORY = "logseq-docs-history.jsonl.xz"
# Pacing is off, so that only the fingerprints and the prompts are compared.
SETTINGS = (
    '[kinds.topic]\nmatch = {}\n[timing]\nburst = 1000000\n[age_out_days]\ndefault = "never"\n'
)
ACCOUNT = 'provider = "anthropic"\nconcurrency = 1\n[budget]\nusd = 1e6\ncalls = 1000000\n'
KINDS = {"every page": ["page"], "features and tools": ["feature", "tool"]}
BLOCK = re.compile(r"(?m)^- <!-- notesync:start(?s:.*?)notesync:end -->\n?")


def measure(folder):
    file = Path(os.environ.get("NOTESYNC_TEST_DATA", ""), HISTORY)
    if not file.exists():
        yield f"skipped: NOTESYNC_TEST_DATA has no {HISTORY}", "", "", ""
        return
    commits = list(map(json.loads, lzma.decompress(file.read_bytes()).splitlines()))
    account_file().parent.mkdir(parents=True)
    account_file().write_text(ACCOUNT)
    for name, words in KINDS.items():
        replay = Replay(folder / name, words)
        for commit in commits:
            replay.apply(commit)
        count = replay.count
        yield row(f"calls, {name}", count["calls"], count["whole files"], "", "whole-file hash")
        yield row("source text sent", count["sent"] / 1e3, count["all"] / 1e3, "kB", "every source")
        yield row(
            "whole prompts",
            count["prompts"] / 1e3,
            count["full prompts"] / 1e3,
            "kB",
            "every source",
        )
        yield "changes missed", str(len(replay.missed)), ", ".join(replay.missed[:5]), ""


class Replay:
    def __init__(self, root, words):
        (root / "logseq").mkdir(parents=True)
        (root / "notesync.toml").write_text(SETTINGS.format(json.dumps(words)))
        register(root)
        self.root, self.now, self.model = root, 0, Model()
        self.model.always = self._weigh
        self.vault = Vault(root, lambda: self.now, commits=True)
        self.heartbeat = Heartbeat(
            self.vault, _at_once, lambda *_: None, False, lambda _: self.model
        )
        self.texts, self.inputs, self.said, self.fingerprints = {}, {}, {}, {}
        self.count, self.missed = Counter(), []

    def apply(self, commit):
        is_start, self.now = not self.texts, max(self.now + 60, commit["time"])
        for path, text in commit["files"].items():
            self._save(path, text)
        self.heartbeat.beat(list(commit["files"]), tick=True)
        while self.heartbeat.has_work or self.heartbeat.in_flight:
            self.heartbeat.beat()
        self._compare(commit)
        if is_start:
            self.count.clear()  # the first summaries cost every tool the same

    def _save(self, path, text):
        """As an editor would: the block that is in the note stays there."""
        file = self.root / path
        if text is None:
            self.texts.pop(path, None)
            file.unlink(missing_ok=True)
            return
        block = BLOCK.search(file.read_text()) if file.exists() else None
        self.texts[path] = text
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{text.rstrip()}\n{block[0]}" if block else text)

    def _weigh(self, prompt):
        sent = sources_in(prompt)
        (path,) = (p for p in self.vault.store.subjects if self._is_about(p, prompt, sent))
        every = self.vault.sources(path)
        self.count["calls"] += 1
        self.count["sent"] += sum(len(text.encode()) for text in sent.values())
        self.count["all"] += sum(len(source.text.encode()) for source in every)
        self.count["prompts"] += len((prompt.system + prompt.user).encode())
        afresh = assign(self.vault, self.vault.store.subjects[path], Trigger.FIRST)
        whole = build(
            replace(afresh, previous=None, edits=[]), Selection(every, 0, frozenset(), True)
        )
        self.count["full prompts"] += len((whole.system + whole.user).encode())

    def _is_about(self, path, prompt, sent):
        title = self.vault.store.subjects[path].title
        return subject_of(prompt) == title and sent.keys() <= {
            s.id for s in self.vault.sources(path)
        }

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


def _at_once(work):
    future = Future()
    future.set_result(work())
    return future

"""The same saves, given to notesync on a wound clock and to the script."""

import re
from concurrent.futures import Future

from benchmarks.script_sources import gather
from notesync.config.account import account_file
from notesync.config.places import register
from notesync.heartbeat.beat import Heartbeat
from notesync.vault import Vault

ACCOUNT = 'provider = "anthropic"\nconcurrency = 1\n[budget]\nusd = 1e6\ncalls = 1000000\n'
BLOCK = re.compile(r"(?m)^(?:- )?<!-- notesync:start(?s:.*?)notesync:end -->\n?")


class Replay:
    def __init__(self, root, settings, model, patient):
        account_file().parent.mkdir(parents=True, exist_ok=True)
        account_file().write_text(ACCOUNT)
        write_files(root, {"notesync.toml": settings})
        register(root)
        self.root, self.now, self.texts = root, 0, {}
        self.vault = Vault(root, lambda: self.now, commits=True)
        self._heartbeat = Heartbeat(self.vault, _at_once, lambda *_: None, patient, lambda _: model)

    def save(self, files, at):
        """`files` has each path's new text, or None for one that is deleted."""
        self.now = max(self.now + 1, at)
        write_files(self.root, {path: self._with_block(path, text) for path, text in files.items()})
        self.texts |= files
        for path in [path for path, text in files.items() if text is None]:
            del self.texts[path]
        self._work(list(files))

    def wait_until(self, end):
        while (due := self._heartbeat.next_at) and due <= end:
            self.now = max(self.now + 0.001, due)
            self._work([])
        self.now = end
        self._work([])  # the daemon's own tick, at which summaries age out

    def _with_block(self, path, text):
        """As an editor would: the block that is in the note stays there, also if it is renamed."""
        if text is None:
            return None
        was = path if path in self.texts else self._renamed_from(text)
        block = was and BLOCK.search((self.root / was).read_text("utf-8"))
        return f"{text.rstrip()}\n{block[0]}" if block else text

    def _renamed_from(self, text):
        return next((path for path, old in self.texts.items() if old == text), None)

    def _work(self, events):
        self._heartbeat.beat(events, tick=True)
        while self._heartbeat.has_work or self._heartbeat.in_flight:
            self._heartbeat.beat()


class Script:
    """The script's own reading, on notes without our blocks. It calls when its memo key changes."""

    def __init__(self, root):
        self.root, self._memo = root, {}

    def run(self, subjects):
        """The sources of each call, by the subject's name."""
        now = gather(self.root, [self.root / path for path in subjects])
        before, self._memo = self._memo, now
        return {name: sources for name, sources in now.items() if before.get(name) != sources}


def write_files(root, files):
    for path, text in files.items():
        file = root / path
        if text is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())


def _at_once(work):
    future = Future()
    future.set_result(work())
    return future

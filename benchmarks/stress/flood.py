"""Far more changes than the kernel will queue, while the daemon is suspended."""

import signal
import time
from contextlib import closing
from pathlib import Path

from benchmarks.stress.rig import NO_WAITING, daemon, until
from notesync.text import content_hash
from notesync.vault import Vault

_FOLDERS = 40  # half are watched already, and half are made during the flood


def run(root: Path, count: int) -> int:
    files: dict[str, bytes] = {}

    def save(path: str, text: str) -> None:
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
        files[path] = content_hash(text.encode())

    def missed() -> set[str]:
        with closing(Vault(root)) as vault:  # what the daemon has committed: this does not scan
            indexed = {path: vault.store.files.hash(path) for path in vault.store.files.stamps}
        return {path for path, _ in indexed.items() ^ files.items()}

    def rescans() -> dict[str, int]:
        with closing(Vault(root)) as vault:
            return {rescan.reason: rescan.count for rescan in vault.store.journal.rescans()}

    (root / "notesync.toml").write_text(NO_WAITING)
    for folder in range(0, _FOLDERS, 2):
        save(f"{folder}/edited.md", "Before.\n")
        save(f"{folder}/deleted.md", "Before.\n")
    with daemon(root) as process:
        until(rescans)  # the files are indexed before the watcher starts, and this comes after
        process.send_signal(signal.SIGSTOP)
        for number in range(count):
            save(f"{number * _FOLDERS // count}/{number}.md", f"Note {number}.\n")
        # These come when the queue is full, so no event tells of them.
        for folder in range(0, _FOLDERS, 2):
            save(f"{folder}/edited.md", "Latter.\n")
            (root / f"{folder}/deleted.md").unlink()
            del files[f"{folder}/deleted.md"]
        resumed = time.monotonic()
        process.send_signal(signal.SIGCONT)
        until(lambda: not missed(), every=0.5)
        seconds = time.monotonic() - resumed
        for folder in range(_FOLDERS):
            save(f"{folder}/later.md", "The new folders must be watched too.\n")
        until(lambda: not missed(), every=0.5)
        wrong = missed()
    print(f"flood: {count} files, {len(wrong)} missed, caught up in {seconds:.1f} s. {rescans()}")
    return len(wrong)

"""What a run tells of itself, on the terminal or in a log."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from notesync.cli.terminal import say
from notesync.notes.inert import printable

_LOG_BYTES = 1_000_000
_MOST_LISTED = 25
_PROGRESS_SECONDS = 3


def tell_terminal(path: str, what: str) -> None:
    say(f"{time.strftime('%H:%M:%S')}  {_message(path, what)}")


def tell_log(file: Path) -> Callable[[str, str], None]:
    import logging
    from logging.handlers import RotatingFileHandler

    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handler = RotatingFileHandler(file, maxBytes=_LOG_BYTES, backupCount=3, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s  %(message)s"))
    logger = logging.Logger("notesync")
    logger.addHandler(handler)

    def tell(path: str, what: str) -> None:
        if not file.exists():  # deleted under us: the handler opens a new one
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            handler.close()
        logger.info(printable(_message(path, what)))

    return tell


def _message(path: str, what: str) -> str:
    return f"{path}: {what}" if path else what


class Pass:
    """A pass that someone is waiting for. Once it proves long, it counts instead of listing."""

    def __init__(self) -> None:
        self.told: Counter[str] = Counter()
        self._shown_at = time.monotonic()

    def tell(self, path: str, what: str) -> None:
        self.told[what] += 1
        if self.told[what] <= _MOST_LISTED:
            say(_message(path, what))

    def progress(self, left: int) -> None:
        if left and time.monotonic() - self._shown_at > _PROGRESS_SECONDS:
            self._shown_at = time.monotonic()
            say(f"... {self.told['written']:,} written, {left:,} to go")

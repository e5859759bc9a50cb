"""notesync.toml: what to write. It syncs with the vault, so it cannot say who is called."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from notesync.config import patterns, statuses, toml
from notesync.config.editor import Editor, read_editor
from notesync.config.kinds import Kind, read_kinds
from notesync.config.places import FILE, no_vault
from notesync.errors import UsageError

_Seconds = Annotated[float, Meta(ge=0, le=86400)]
_AGE_OUT_DAYS = {"active": 7, "paused": 30, "churned": "never", "default": 30}
_USERS_OWN = ("provider", "model", "models", "base_url", "api_key", "budget", "concurrency")


class Timing(Struct, frozen=True, forbid_unknown_fields=True):
    settle_seconds: _Seconds = 2
    typing_seconds: _Seconds = 30
    burst: Annotated[int, Meta(ge=1)] = 6


class _File(Struct, forbid_unknown_fields=True):
    me: str = ""
    ignore: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    ignore_properties: tuple[str, ...] = ()
    kinds: dict[str, dict[str, Any]] = {}
    timing: Timing = Timing()
    age_out_days: dict[str, Any] = {}


class Settings(Struct, frozen=True):
    ignore: tuple[str, ...]
    ignore_properties: tuple[str, ...]
    kinds: dict[str, Kind]
    timing: Timing
    age_out_days: dict[str, float | None]
    editor: Editor
    me: str = ""  # whose notes they are
    include: tuple[str, ...] = ()

    @property
    def overview_kinds(self) -> dict[str, Kind]:
        return {name: kind for name, kind in self.kinds.items() if kind.note}

    def age_out(self, status: str) -> float | None:
        """Days until a summary is checked again although its sources are the same."""
        if not status:
            return None
        return self.age_out_days.get(status, self.age_out_days["default"])


def read_settings(root: Path) -> Settings:
    try:
        data = (root / FILE).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise no_vault(root) from None
    except OSError as error:
        problem = f"{root / FILE} cannot be read: {error.strerror}."
        raise UsageError(problem, "Check its permissions.") from None
    return parse_settings(data, read_editor(root))


def parse_settings(data: bytes, editor: Editor) -> Settings:
    table = toml.parse(data, FILE)
    if misplaced := next((key for key in _USERS_OWN if key in table), None):
        problem = f"{FILE} cannot set `{misplaced}`, because vaults get cloned and shared."
        raise UsageError(problem, "Move it to your own config.toml; `notesync init` shows where.")
    file = toml.convert(table, _File, FILE)
    patterns.check("ignore", file.ignore)
    patterns.check("include", file.include)
    age_outs = {**_AGE_OUT_DAYS, **file.age_out_days}
    return Settings(
        ignore=file.ignore,
        ignore_properties=tuple(key.casefold() for key in file.ignore_properties),
        kinds=read_kinds(file.kinds),
        timing=file.timing,
        age_out_days={statuses.meaning(s): _days(s, days) for s, days in age_outs.items()},
        editor=editor,
        include=file.include,
        me=file.me.strip(),
    )


def _days(status: str, value: object) -> float | None:
    if value == "never":
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 36500:
        problem = f"{FILE}: `age_out_days.{status}` is {value!r}."
        raise UsageError(problem, 'Give a number of days above 0, or "never".')
    return value

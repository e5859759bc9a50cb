"""What the probes of `init` and `eval` have shown of each model that runs on this machine."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from notesync.config.account import DIGEST, Account
from notesync.config.kinds import Kind
from notesync.config.places import state_folder


class Fitness(Struct, frozen=True):
    reviews: bool = True  # it tells a false line from a true one
    judges_possible: bool = True  # it leaves out a line that is about someone else


def fitness_of(account: Account, model: str) -> Fitness:
    """A model on this machine reviews only once it has shown that it can."""
    if not account.is_local:
        return Fitness()
    return _known().get(f"{account.url} {model}", Fitness(reviews=False))


def reviewer_for(account: Account, name: str, kind: Kind) -> str:
    """The model that reviews a kind's summaries, if any does."""
    model = account.reviewer_for(name)
    is_reviewed = kind.review and model != DIGEST and fitness_of(account, model).reviews
    return model if is_reviewed else ""


def keep_fitness(account: Account, model: str, fitness: Fitness) -> None:
    _file().parent.mkdir(parents=True, exist_ok=True)
    _file().write_bytes(msgspec.json.encode(_known() | {f"{account.url} {model}": fitness}))


def _known() -> dict[str, Fitness]:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(_file().read_bytes(), type=dict[str, Fitness])
    return {}


def _file() -> Path:
    return state_folder() / "fitness.json"

"""The note that a person means by a path or a name."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from notesync.errors import UsageError
from notesync.formats import without_suffix
from notesync.model.subjects import Subject
from notesync.text import fold, listed
from notesync.vault import Vault


def locate(vault: Vault, file: Path) -> str:
    """The path in the vault that the user means: from here, from the vault's root, or by name."""
    subjects = vault.store.subjects
    for start in (Path.cwd(), vault.root):
        whole = Path(os.path.realpath((start / file).parent), file.name)
        if whole.is_relative_to(vault.root):
            path = whole.relative_to(vault.root).as_posix()
            if path in subjects or (os.path.isfile(whole) and not _is_respelled(vault, path)):
                return path
    if file.is_file() and not file.resolve().is_relative_to(vault.root):
        raise UsageError(f"{file} is outside the vault {vault.root}.", "Name a note inside it.")
    matches = called(file.as_posix(), subjects, {*vault.store.files.stamps, *subjects})
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f"{file} could be {listed(sorted(matches))}.", "Give its path.")
    raise UsageError(f"There is no note {file} in {vault.root}.", _suggestion(vault, file))


def called(name: str, subjects: Mapping[str, Subject], files: Collection[str]) -> list[str]:
    """The subjects that answer to a name, or else the files whose path ends in it."""
    if name in files:
        return [name]
    wanted = fold(without_suffix(name))
    named = [path for path, each in subjects.items() if wanted in map(fold, each.identity.names)]
    return named or [p for p in files if f"/{fold(without_suffix(p))}".endswith(f"/{wanted}")]


def _is_respelled(vault: Vault, path: str) -> bool:
    """Some file systems answer to a name in another case or Unicode form."""
    known = vault.store.files.stamps
    return path not in known and fold(path) in map(fold, known)


def _suggestion(vault: Vault, file: Path) -> str:
    from difflib import get_close_matches

    titles = {fold(subject.title): path for path, subject in vault.store.subjects.items()}
    close = get_close_matches(fold(without_suffix(file.name)), titles, 1)
    return (
        f"Did you mean {titles[close[0]]}?"
        if close
        else "`notesync status --all` lists the subjects."
    )


def locate_subject(vault: Vault, file: Path) -> str:
    path = locate(vault, file)
    if path not in vault.store.subjects:
        raise UsageError(
            f"{path} is no subject, so it has no summary.", "`notesync why` says more."
        )
    return path

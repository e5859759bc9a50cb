"""The note that a person means by a path or a name."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from notesync.config.commands import command_on
from notesync.errors import UsageError
from notesync.formats import without_suffix
from notesync.model.subjects import Subject
from notesync.text import fold, listed, words
from notesync.vault import Vault

_LONGEST_NAME = 200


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
    remedy = suggestion(file.name, subjects) or "`notesync list` shows the subjects."
    raise UsageError(f"There is no note {file} in {vault.root}.", remedy)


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


def partly_called(name: str, subjects: Mapping[str, Subject]) -> list[str]:
    """The subjects that have each of its words in one of their names, as "Priya" is in hers."""
    wanted = set(words(name))
    return sorted(
        path
        for path, subject in subjects.items()
        if wanted and any(wanted <= set(words(each)) for each in subject.identity.names)
    )


def suggestion(name: str, subjects: Mapping[str, Subject]) -> str:
    """A question that names the subjects which may be meant, or nothing."""
    from difflib import get_close_matches

    name = without_suffix(name.rpartition("/")[2])[:_LONGEST_NAME]
    titles = {fold(subject.title): path for path, subject in subjects.items()}
    close = partly_called(name, subjects)
    close = close or [titles[title] for title in get_close_matches(fold(name), titles, 1)]
    return f"Did you mean {listed(close)}?" if close else ""


def locate_by_name(vault: Vault, name: Path) -> str:
    """A subject that is no overview. A part of its name will do, if no other has that part."""
    subjects = vault.store.subjects
    is_whole = called(name.as_posix(), subjects, subjects)
    partly = [] if is_whole else partly_called(name.as_posix(), subjects)
    path = partly[0] if len(partly) == 1 else locate_subject(vault, name)
    if subjects[path].is_overview:
        raise UsageError(f"{path} is an overview.", "`notesync list` shows whom you can name.")
    return path


def locate_subject(vault: Vault, file: Path) -> str:
    path = locate(vault, file)
    if path not in vault.store.subjects:
        remedy = f"{command_on('why', path)} says more."
        raise UsageError(f"{path} is no subject, so it has no summary.", remedy)
    return path

"""The note that a person means by a path or a name."""

import os
from pathlib import Path

from notesync.errors import UsageError
from notesync.notes.links import without_suffix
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
    known = {*vault.store.files.stamps, *subjects}
    wanted = fold(without_suffix(file.as_posix()))
    matches = [path for path, s in subjects.items() if wanted in map(fold, s.identity.names)]
    matches = matches or [p for p in known if f"/{fold(without_suffix(p))}".endswith(f"/{wanted}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f"{file} could be {listed(sorted(matches))}.", "Give its path.")
    raise UsageError(f"There is no note {file} in {vault.root}.", _suggestion(vault, wanted))


def _is_respelled(vault: Vault, path: str) -> bool:
    """Some file systems answer to a name in another case or Unicode form."""
    known = vault.store.files.stamps
    return path not in known and fold(path) in map(fold, known)


def _suggestion(vault: Vault, wanted: str) -> str:
    from difflib import get_close_matches

    titles = {fold(subject.title): path for path, subject in vault.store.subjects.items()}
    close = get_close_matches(wanted.rpartition("/")[2], titles, 1)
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

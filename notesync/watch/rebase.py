"""Whether git is replaying commits in the vault, when any write of ours would stop it."""

import os
from pathlib import Path

from notesync.privacy.places.git import git_folder


def is_rebasing(root: Path) -> bool:
    git = git_folder(root)
    return bool(git and any(os.path.isdir(git / name) for name in ("rebase-merge", "rebase-apply")))

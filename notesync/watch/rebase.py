"""Whether git is replaying commits in the vault, when any write of ours would stop it."""

import os
from pathlib import Path


def git_folder(root: Path) -> Path | None:
    for folder in (root, *root.parents):
        if os.path.isdir(git := folder / ".git"):
            return git
        if os.path.isfile(git):  # a worktree or a submodule says where its folder is
            return folder / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
    return None


def is_rebasing(root: Path) -> bool:
    git = git_folder(root)
    return bool(git and any(os.path.isdir(git / name) for name in ("rebase-merge", "rebase-apply")))

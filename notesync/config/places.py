"""Where things are kept outside the vault, and how a vault is found."""

import itertools
import os
import re
from pathlib import Path

import platformdirs
import xxhash

from notesync.errors import UsageError
from notesync.text import fold

FILE = "notesync.toml"  # its presence makes a folder a vault
REPORT_FILE = "report.html"  # in a vault's state folder
_OWNER = "vault"  # in a state folder: the path of its vault
_FORMER = "former"  # and the paths that the vault has moved from


def config_folder() -> Path:
    return platformdirs.user_config_path("notesync", appauthor=False)


def state_folder() -> Path:
    return platformdirs.user_state_path("notesync", appauthor=False)


def known_vaults() -> dict[Path, Path]:
    """Each state folder, with the vault that it belongs to."""
    names = sorted(state_folder().glob(f"vaults/*/{_OWNER}"))
    return {name.parent: Path(os.fsdecode(name.read_bytes())) for name in names}


def vault_folder(root: Path) -> Path:
    """The folder that holds one vault's state. It keeps its name when the vault moves."""
    known = known_vaults()
    if its := [folder for folder, owner in known.items() if is_same_place(owner, root)]:
        # Release 0.1.0 made one for each spelling of the path.
        return max(its, key=lambda folder: (folder / _OWNER).stat().st_mtime)
    name = re.sub(r"[^a-z0-9]+", "-", root.name.lower()).strip("-")[:30] or "vault"
    hashes = (xxhash.xxh32_hexdigest(os.fsencode(root), seed) for seed in itertools.count())
    folders = (state_folder() / "vaults" / f"{name}-{each}" for each in hashes)
    return next(folder for folder in folders if folder not in known)


def is_same_place(one: Path, other: Path) -> bool:
    """Many disks ignore the case of a name, and how its accents are encoded."""
    try:
        return one == other or (fold(str(one)) == fold(str(other)) and one.samefile(other))
    except OSError:
        return False


def register(root: Path) -> Path:
    """Make the vault's state folder, and remember whose it is."""
    folder = vault_folder(root)
    if not (folder / _OWNER).exists():
        state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        assign(folder, root)
    return folder


def assign(folder: Path, root: Path) -> None:
    """Give a state folder to the vault at `root`."""
    if (folder / _OWNER).exists():
        with (folder / _FORMER).open("ab") as former:
            former.write((folder / _OWNER).read_bytes() + b"\0")
    draft = folder / f"{_OWNER}-{os.getpid()}.draft"
    draft.write_bytes(os.fsencode(root))
    draft.replace(folder / _OWNER)


def present_place(root: Path) -> Path:
    """Where the vault that was at `root` is now. A service still names the place that it left."""
    if not os.path.exists(root / FILE):
        for former in state_folder().glob(f"vaults/*/{_FORMER}"):
            if os.fsencode(root) in former.read_bytes().split(b"\0"):
                return known_vaults().get(former.parent, root)
    return root


def no_vault(folder: Path) -> UsageError:
    return UsageError(
        f"{folder} is not a vault: it has no {FILE}.",
        "Run `notesync init` in your notes folder, or name it with --vault. "
        "If it is on another drive, check that the drive is mounted.",
    )


def find_vault(given: Path | None, file: Path | None = None) -> Path:
    """The vault's real path: a watcher misses events below a root that is a symlink."""
    if given:
        return given.expanduser().resolve()
    starts = [file.resolve().parent] if file and file.exists() else []
    for start in (*starts, Path.cwd().resolve()):
        for folder in (start, *start.parents):
            if os.path.isfile(folder / FILE):
                return folder
    known = sorted({root for root in known_vaults().values() if os.path.isfile(root / FILE)})
    if len(known) > 1:
        problem = f"{Path.cwd()} is not in a vault, and you have run {len(known)} of them."
        raise UsageError(problem, f"Run `notesync init`, or name one: --vault {known[0]}")
    if not known:
        raise no_vault(Path.cwd())
    return known[0]

"""What the script reads: wikilinks and whole table cells."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# Notes stay bytes throughout: decoding them is not needed to find links.
LINK = re.compile(rb"\[\[([^\]|#\n]+)")
BULLETS = (b"- ", b"* ", b"+ ", b"|")
CHUNK = 1 << 16


def files(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name[0] == ".":
                continue
            if entry.is_dir():
                yield from files(entry.path)
            else:
                yield entry


def read(path: str) -> bytes:
    # open() would add a buffer and three system calls to each small file.
    descriptor = os.open(path, os.O_RDONLY)
    try:
        data = chunk = os.read(descriptor, CHUNK)
        while len(chunk) == CHUNK:
            chunk = os.read(descriptor, CHUNK)
            data += chunk
        return data
    finally:
        os.close(descriptor)


def passage(note: bytes, at: int) -> bytes:
    """The list item, task, table row or paragraph around an offset."""
    start = note.rfind(b"\n", 0, at) + 1
    end = note.find(b"\n", at)
    line = note[start:end] if end >= 0 else note[start:]
    if line.lstrip().startswith(BULLETS):
        return line
    start = note.rfind(b"\n\n", 0, at)
    end = note.find(b"\n\n", at)
    return note[start + 2 if start >= 0 else 0 : end if end >= 0 else None].strip()


def gather(vault: Path, subjects: Iterable[Path]) -> dict[bytes, bytes]:
    """Each subject's own note and the passages and rows that name it, labelled by file."""
    own = {path.stem.encode(): path for path in subjects}
    sources = {name: [b"(own note): " + read(str(path))] for name, path in own.items()}
    for entry in files(str(vault)):
        if entry.name.endswith(".md"):
            note = read(entry.path)
            label = entry.name[:-3].encode() + b": "
            for link in LINK.finditer(note):
                if (found := sources.get(link[1])) is not None:
                    found.append(label + passage(note, link.start()))
        elif entry.name.endswith(".csv"):
            with open(entry.path, encoding="utf-8", newline="") as table:
                for row in csv.reader(table):
                    for cell in row:
                        if (found := sources.get(cell.encode())) is not None:
                            found.append(f"{entry.name}: {' | '.join(row)}".encode())
    # Sorted, so that directory order is no change. Joined, because one value hashes fastest.
    return {name: b"\0".join(sorted(set(found))) for name, found in sources.items()}

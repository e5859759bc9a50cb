"""Our own commands, spelled so that they can be pasted into a shell."""

import os
import re
import shlex

_BARE = re.compile(r"[\w./:=-]+")
_ACTS_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def command(*words: str) -> str:
    """As it stands in a message, between backticks."""
    return f"`{' '.join(['notesync', *map(quoted, words)])}`"


def command_on(name: str, path: str) -> str:
    """For one note, whose name must not be taken for an option."""
    return command(name, f"./{path}" if path.startswith("-") else path)


def quoted(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    # Every shell knows double quotes, and cmd.exe knows no others.
    if os.name == "nt" or not _ACTS_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    return shlex.quote(word)

"""Which of our lines an edited one was made from, and which of its words were typed.

Lines are compared by the hashes of their tokens, which is all that is kept of a withdrawn one.
"""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from msgspec import Struct

from notesync.notes.block_lines import BlockLine
from notesync.notes.tokens import as_tokens, tokens_in
from notesync.text import word_hash
from notesync.words import FUNCTION_WORDS

Hashes = tuple[int, ...]

_SAY_LITTLE = frozenset(
    word_hash(spelled)
    for word in (*FUNCTION_WORDS, *".,;:!?()'\"-/·☐✎")
    for spelled in (word, word.title())
)
_LEAST_SHARED = 0.5
_LONGEST_COMPARED = 400  # tokens. Ours are shorter, and the rest of a longer line was typed.


class Edit(Struct, frozen=True):
    """One place at which a line differs from ours."""

    removed: Hashes
    inserted: Hashes
    start: int  # in the line's text
    end: int


def hashes_of(text: str) -> Hashes:
    return tuple(map(word_hash, as_tokens(text)))


def closeness(ours: Hashes, line: Hashes) -> float:
    """Zero, unless half the words of the shorter are in the other."""
    one, other = set(ours) - _SAY_LITTLE, set(line) - _SAY_LITTLE
    shared = len(one & other)
    is_close = shared and shared >= _LEAST_SHARED * min(len(one), len(other))
    return shared / len(one | other) if is_close else 0


def forerunners(line: BlockLine, ours: Iterable[Hashes]) -> list[Hashes]:
    """The closest first. There are several where lines were joined."""
    said = hashes_of(line.text)
    scored = sorted(((closeness(each, said), each) for each in ours), reverse=True)
    return [each for score, each in scored[:3] if score]


def edits_in(line: BlockLine, ours: Hashes) -> Iterator[Edit]:
    tokens = list(tokens_in(line.text))
    said = tuple(word_hash(token.text) for token in tokens)
    steps = SequenceMatcher(None, ours, said[:_LONGEST_COMPARED], autojunk=False).get_opcodes()
    for step, was, was_end, now, now_end in [*steps, ("rest", 0, 0, _LONGEST_COMPARED, len(said))]:
        if step != "equal" and (was < was_end or now < now_end):
            place = (tokens[now].start, tokens[now_end - 1].end) if now < now_end else (0, 0)
            yield Edit(ours[was:was_end], said[now:now_end], *place)


def typed_edits(line: BlockLine, ours: list[Hashes]) -> list[Edit]:
    """Those that bring in something that none of these lines has in that order."""
    others = [f",{each}," for each in map(_as_text, ours[1:])]
    edits = (edit for edit in edits_in(line, ours[0]) if edit.inserted)
    return [
        edit
        for edit in edits
        if len(edit.inserted) < 3 or not any(f",{_as_text(edit.inserted)}," in o for o in others)
    ]


def typed_words(line: BlockLine, edits: Iterable[Edit]) -> str:
    """With … where ours were. A small word between two typed ones is taken to be typed too."""
    text, runs = line.text, list[list[int]]()
    for edit in edits:
        between = hashes_of(text[runs[-1][1] : edit.start]) if runs else ()
        if runs and len(between) < 3 and _SAY_LITTLE.issuperset(between):
            runs[-1][1] = edit.end
        else:
            runs.append([edit.start, edit.end])
    pieces = (text[start:end].lstrip(",;. ") for start, end in runs)
    return " … ".join(piece for piece in pieces if any(map(str.isalnum, piece)))


def is_replaced_inside(
    edit: Edit, ours: str, line: str, left: Iterable[str], come: Iterable[str]
) -> bool:
    """Whether a part of one word changed as it did in texts that have left and come."""
    if len(edit.removed) != 1 or len(edit.inserted) != 1:
        return False
    old = next((word for word in as_tokens(ours) if word_hash(word) == edit.removed[0]), "")
    new = next(word for word in as_tokens(line) if word_hash(word) == edit.inserted[0])
    before, after = ({word for text in texts for word in as_tokens(text)} for texts in (left, come))
    taken, put = _difference(old, new)
    changed = (word.replace(taken, put, 1) for word in before - after if taken in word)
    return not old[:1].isdigit() and bool(taken) and not (after - before).isdisjoint(changed)


def _difference(old: str, new: str) -> tuple[str, str]:
    """With the start that they share, and without the end: "Ilse" and "Ilsa" of "Ilse's"."""
    shared = sum(takewhile(bool, map(str.__eq__, old[::-1], new[::-1])))
    return old[: len(old) - shared], new[: len(new) - shared]


def times_in(part: Hashes, texts: Iterable[Hashes]) -> int:
    return sum(f",{_as_text(text)},".count(f",{_as_text(part)},") for text in texts)


def _as_text(hashes: Hashes) -> str:
    return ",".join(map(str, hashes))

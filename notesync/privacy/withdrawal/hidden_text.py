"""Private text, as pieces that can be recognised after they were moved, unlinked or reworded."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache

from msgspec import Struct

from notesync.model.sources import Source
from notesync.notes.tasks import task_words
from notesync.privacy.text import marks
from notesync.sources.vouching import telling_words

_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=。)")
_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d+[.)]|#+) )?")
_WRAP = re.compile(r"\r?\n[ \t>]*+(?=[^\s*+#|-])")
_CLUE_WORDS = 4
_MOST_CLUES = 50_000


class Piece(Struct, frozen=True):
    """A sentence, a bullet or a row: the least that can go into hiding by itself."""

    text: str
    words: frozenset[str]  # the telling ones. Pieces with the same are taken for the same.


@lru_cache(maxsize=4096)
def pieces_of(text: str) -> tuple[Piece, ...]:
    return tuple(_pieces(text))


def _pieces(text: str) -> Iterator[Piece]:
    for line in text.split("\n"):
        line = task_words(_LEAD.sub("", line, 1))
        for part in _SENTENCE_END.split(
            marks.without_tags(line) if marks.may_be_in(line) else line
        ):
            if words := telling_words(part):
                yield Piece(part, frozenset(words))


def texts_of(sources: Iterable[Source]) -> set[str]:
    return {text for source in sources for text in (source.text, *source.above)}


class Open:
    """Text that is not private."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = set(texts)
        self.pieces = {piece.words for text in self.texts for piece in pieces_of(text)}
        self.words = frozenset().union(*self.pieces)


class Hidden:
    def __init__(self) -> None:
        self._files: dict[frozenset[str], set[str]] = defaultdict(set)  # that have each piece
        self._by_word: dict[str, list[frozenset[str]]] = defaultdict(list)
        self._texts: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._files)

    def add(self, text: str, path: str = "") -> None:
        """`path` is given for a file that is hidden from some subjects only."""
        lines = {*text.split("\n"), *_WRAP.sub(" ", text).split("\n")}
        for piece in (piece for line in lines for piece in _pieces(line)):
            if piece.words not in self._files:
                self._texts.append(piece.text)
                for word in piece.words:
                    self._by_word[word].append(piece.words)
            self._files[piece.words].add(path)

    def match(self, piece: Piece, still_open: Set[str], counts: Callable[[str], bool]) -> Set[str]:
        """The words of the hidden piece that this one has become, if there is one.

        Words that are `still_open` in its file say nothing: the piece may just have been edited.
        """
        if any(map(counts, self._files.get(piece.words, ()))):
            return piece.words
        left = piece.words - still_open
        rarest = sorted(left, key=lambda word: len(self._by_word.get(word, ())))
        for word in rarest[: len(left) // 2 + 1]:
            for other in self._by_word.get(word, ()):
                if (left == other or _is_near(left, other - still_open)) and any(
                    map(counts, self._files[other])
                ):
                    return other
        return frozenset()

    def clues(self) -> set[str]:
        """Runs of its words as they were typed, by which stored bytes are searched."""
        rows = [text.split() for text in self._texts]
        step = 1 + sum(map(len, rows)) // _MOST_CLUES
        starts = ((row, at) for row in rows for at in range(0, max(len(row) - 3, 1), step))
        return {" ".join(row[at : at + _CLUE_WORDS]).rstrip(".") for row, at in starts} - {""}


def _is_near(left: Set[str], hidden: Set[str]) -> bool:
    shared = len(left & hidden)
    is_within = shared > 2 and shared >= 0.8 * len(left)
    return is_within or (shared > 1 and shared * 2 >= max(len(left), len(hidden)))

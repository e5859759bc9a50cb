"""Whether sources bear a line out, going by its words alone."""

import re
from collections.abc import Iterable, Set

from notesync.model.sources import Source
from notesync.notes.tokens import as_tokens
from notesync.text import fold
from notesync.words import FUNCTION_WORDS

_DATE = re.compile(r"\d{4}-\d\d-\d\d")  # lines take theirs from their notes


def telling_words(text: str) -> set[str]:
    text = _DATE.sub("", fold(text))
    return {token for token in as_tokens(text) if token[0].isalnum()} - FUNCTION_WORDS


def words_of(sources: Iterable[Source]) -> set[str]:
    """All that a line may take from them."""
    texts = {text for s in sources for text in (s.text, s.title, *s.above)}
    return telling_words("\n".join(texts))


def is_borne_out(line: str, known: Set[str]) -> bool:
    """Most of its words are known. What follows a dot in an open item is our own wording."""
    said = telling_words(line.partition(" · ")[0])
    return len(said & known) * 2 > len(said)

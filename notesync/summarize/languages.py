"""Which language a text is in, by its commonest words."""

from collections import Counter

from notesync.text import words

# Without those that English notes use too, such as "met", "per" and "do".
TELLING_WORDS = {
    "english": "the and is to with for of are has",
    "german": "der die das und ist mit für nicht eine wird",
    "french": "le les et est avec pour une du pas",
    "spanish": "el los las y con para una del está",
    "italian": "il gli è di con sono una della che",
    "dutch": "het een en van heeft voor niet zijn",
    "portuguese": "os é em foi para uma não da",
}


def language_of(text: str) -> str:
    """Its name in English, if the text leaves no doubt of it."""
    said = Counter(words(text))
    hits = {name: sum(said[word] for word in its.split()) for name, its in TELLING_WORDS.items()}
    second, best = sorted(hits, key=hits.__getitem__)[-2:]
    return best.title() if hits[best] > max(2, said.total() / 12, 2 * hits[second]) else ""

"""Whether a reply says anything that the one before it did not."""

from collections.abc import Iterator

from notesync.model.replies import Reply
from notesync.summarize.checks import names
from notesync.summarize.checks.facts import Facts


def is_rewording(old: Reply, new: Reply) -> bool:
    """The same cited ids, names, numbers and dates, in other words."""
    before, after = Facts.of(old.text), Facts.of(new.text)
    # A name may move to the start of a sentence, where it no longer looks like one.
    return (
        set(_figures(old, before)) == set(_figures(new, after))
        and _names(before.rest) <= names.bare_words(after.rest)
        and _names(after.rest) <= names.bare_words(before.rest)
    )


def _figures(reply: Reply, found: Facts) -> Iterator[object]:
    yield from (cited for claim in reply.claims for cited in claim.sources)
    yield from (readings[0][1:] for _, readings in found.dates)
    yield from (max(amount.values) for amount in found.amounts)


def _names(text: str) -> set[str]:
    german = names.is_german(text)
    runs = (run for line in text.split("\n") for run in names.names_in(line, german))
    return {names.bare(word) for run in runs for word in run} - names.NOT_NAMES

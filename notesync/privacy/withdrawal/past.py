"""Takes what has become private out of one subject's past. Lines go, and never a whole history."""

from collections.abc import Callable, Iterator, Set
from functools import cache, cached_property
from math import inf

from msgspec.structs import replace

from notesync.model.records import Summary
from notesync.model.replies import Claim
from notesync.model.sources import Change, Source
from notesync.model.withheld import Withdrawn
from notesync.notes import block_lines
from notesync.notes.block_lines import BlockLine, cited_as, key_of
from notesync.notes.dates import date_in
from notesync.notes.edited_lines import hashes_of
from notesync.plan import record as transitions
from notesync.privacy.withdrawal.hidden_text import Open, Piece, pieces_of, texts_of
from notesync.privacy.withdrawal.sieve import Sieve, hashed, open_sources, rests_on, without_rows
from notesync.sources.corrected import CORRECTED_LINE, is_corrected
from notesync.sources.story import reply_of
from notesync.sources.vouching import is_borne_out, telling_words, words_of
from notesync.store.state import Store

# Given a piece, the text that has it, its file and the words still open there: the private words.
Judge = Callable[[Piece, str, str, Set[str]], Set[str]]


class Past:
    def __init__(self, store: Store, subject: str, departed: list[Source], judge: Judge) -> None:
        """`departed` are the sources that it has lost just now."""
        self._store, self._subject = store, subject
        self._basis = store.history.basis(subject)
        self._latest = [*departed, *self._basis]
        self._rows = list(store.history.of(subject))  # newest first
        self._changes = [(entry, each) for entry, row in self._rows for each in row.changes]
        lines = (line for _, row in self._rows for line in block_lines.split(row.block.body))
        cited = {each.name for line in lines for each in line.citations}
        cited.update(cited_as(source.path) for source in self._latest)
        self._standing = open_sources(store, subject, cited)
        self._open = Open(texts_of(self._standing))
        self._lost: set[frozenset[str]] = set()  # the pieces, by their words
        self._words: set[str] = set()
        self._files: set[str] = set()
        self.doomed: dict[str, BlockLine] = {}  # by key
        self._find_lost(judge)

    def withdraw(self, whole: Set[str], elsewhere: Withdrawn) -> Withdrawn | None:
        """`whole` files are hidden from it as a whole. `elsewhere` is what others have lost."""
        names = hashed(map(cited_as, {*self._files, *whole, self._subject}))
        found = Withdrawn(hashed(self._words), names, hashed(map(cited_as, whole)))
        lost = {source.id for source in self._latest if self._has_lost(*texts_of([source]))}
        self._find_doomed(lost, found | elsewhere)
        if not (self._lost or self.doomed):
            return None
        lines = frozenset(hashes_of(line.text) for line in self.doomed.values())
        found = replace(found, lines=lines, subjects=frozenset([self._subject]))
        # A hand edit is sifted by what the other entries still hold, so those go first.
        rows = sorted(self._rows, key=lambda each: each[1].block.edited)
        scrubbed = {entry for entry, row in rows if self._scrub(entry, row, found)}
        store, subject, record = self._store, self._subject, self._store.record(self._subject)
        store.history.forget_sources(subject, [s for s in self._basis if s.id not in lost], whole)
        store.ledger.purge(subject)
        struck = (claim for claim in record.struck if self._is_clean(claim.text, claim, lost))
        store.update(subject, transitions.with_struck, tuple(struck))
        in_use = {*(entry for entry, _ in self._rows[:1]), record.recorded and record.recorded.id}
        store.update(subject, transitions.after_withdrawal, bool(lost or scrubbed & in_use))
        return found

    # Which pieces of its sources are lost

    def _find_lost(self, judge: Judge) -> None:
        open_in = cache(lambda path: Open(texts_of(s for s in self._standing if s.path == path)))
        for path, text in self._texts:
            for piece in self._no_longer_open(text):
                if words := judge(piece, text, path, open_in(path).words):
                    self._lose(piece, path, words)
        for _, change in self._changes:
            if self._has_lost(change.after):  # so its earlier wordings go too
                for piece in self._no_longer_open(change.before):
                    self._lose(piece, change.path)
        # A corrected line is a source, but in our words, which may have come from what is lost.
        for text in self._corrected if self._lost else ():
            if not self._is_clean(text.partition(": ")[2], None, set()):
                self._lost.update(piece.words for piece in pieces_of(text))

    @cached_property
    def _corrected(self) -> set[str]:
        """Those that it has, and those that it once had."""
        own = (c for _, c in self._changes if (c.path, c.line) == (self._subject, CORRECTED_LINE))
        once = {text for c in own for text in (c.before, c.after) if date_in(text[:10])}
        return once | {source.text for source in self._latest if is_corrected(source)}

    @cached_property
    def _texts(self) -> set[tuple[str, str]]:
        found = {(s.path, t) for s in self._latest if not is_corrected(s) for t in texts_of([s])}
        changed = ((c.path, text) for _, c in self._changes for text in (c.before, c.after))
        return found | {each for each in changed if each[1] not in self._corrected}

    def _no_longer_open(self, text: str) -> Iterator[Piece]:
        pieces = () if text in self._open.texts else pieces_of(text)
        return (piece for piece in pieces if piece.words not in self._open.pieces)

    def _lose(self, piece: Piece, path: str, words: Set[str] = frozenset()) -> None:
        self._lost.add(piece.words)
        self._words |= piece.words | words
        self._files.add(path)

    def _lost_in(self, *texts: str) -> set[frozenset[str]]:
        pieces = (piece for text in texts if self._lost for piece in pieces_of(text))
        return self._lost.intersection(piece.words for piece in pieces)

    def _has_lost(self, *texts: str) -> bool:
        return bool(self._lost_in(*texts))

    # Which of our lines rest on them

    def _find_doomed(self, lost: Set[str], withdrawn: Withdrawn) -> None:
        """A line that was there before the private text came is spared in later summaries too."""
        first_exposed, spared = self._first_exposed(), set[str]()
        still = hashed(self._open_words | {cited_as(source.path) for source in self._standing})
        for entry, row in reversed(self._rows):
            claims = {key_of(claim.text): claim for claim in row.reply.claims} if row.reply else {}
            lines = [] if row.block.edited else block_lines.split(row.block.body)
            lines = [line for line in lines if line.key not in spared and not line.is_count]
            doomed = [line for line in lines if rests_on(line, withdrawn, still)]
            if entry >= first_exposed or doomed:
                doomed += (x for x in lines if not self._is_clean(x.text, claims.get(x.key), lost))
            else:
                spared.update(line.key for line in lines)
            self.doomed |= {line.key: line for line in doomed}

    def _first_exposed(self) -> float:
        """The first entry that may have been made from what is lost."""
        arrivals = {piece: entry for entry, c in self._changes for piece in self._lost_in(c.after)}
        seen = self._lost_in(*texts_of(self._basis), *(c.before for _, c in self._changes))
        return 0 if seen - arrivals.keys() else min(arrivals.values(), default=inf)

    def _is_clean(self, text: str, claim: Claim | None, lost: Set[str]) -> bool:
        """The model saw the private text too, so what it cites for a line is not enough."""
        if (claim and not lost.isdisjoint(claim.sources)) or self._has_lost_word(text):
            return False
        return is_borne_out(text, self._harmless_words)

    def _has_lost_word(self, text: str) -> bool:
        return bool((telling_words(text) & self._words) - self._open_words)

    @cached_property
    def _open_words(self) -> set[str]:
        return words_of(self._standing)

    @cached_property
    def _harmless_words(self) -> set[str]:
        """Also those of sources that were merely deleted or edited."""
        pieces = {piece.words for _, text in self._texts for piece in pieces_of(text)}
        return self._open_words.union(*(pieces - self._lost))

    # The history without them

    def _scrub(self, entry: int, row: Summary, withdrawn: Withdrawn) -> bool:
        """Its block keeps its hash, so that an old copy in a note is still known for ours."""
        body = self._typed_in(row, withdrawn) if row.block.edited else self._kept_in(row)
        kept = {line.key for line in block_lines.split(body)}
        claims = [c for c in row.reply.claims if key_of(c.text) in kept] if row.reply else []
        scrubbed = replace(
            row,
            changes=tuple(filter(self._is_harmless, row.changes)),
            call=row.call and replace(row.call, detail=""),  # it may quote a dropped claim
        )
        if body == row.block.body:
            self._store.history.amend(entry, scrubbed)
            return False
        block, reply = replace(row.block, body=body), row.reply and reply_of(claims)
        self._store.history.restamp(entry, "", replace(scrubbed, block=block, reply=reply))
        return True

    def _is_harmless(self, change: Change) -> bool:
        return not self._has_lost(change.before, change.after)

    def _kept_in(self, row: Summary) -> str:
        lines = block_lines.split(row.block.body)
        kept = [line.typed for line in lines if line.key not in self.doomed]
        return (
            block_lines.body_of(kept, row.block.digest)
            if len(kept) < len(lines)
            else row.block.body
        )

    def _typed_in(self, row: Summary, withdrawn: Withdrawn) -> str:
        """What the user typed stays, unless that is what they have made private."""
        body = Sieve(self._store, self._subject, [withdrawn]).sifted(row.block).body
        lines = (line for line in block_lines.split(body) if self._has_lost_word(line.text))
        return without_rows(body, {x: "" for x in lines if telling_words(x.text) <= self._words})

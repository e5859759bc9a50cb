"""Decides which lines of our blocks must go, because they rest on text that is now private.

It runs just before a purge, while the history still says what each line was made from.
`heartbeat/removal.py` then takes them out of the notes.
"""

from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec.structs import replace

from notesync.formats import is_note
from notesync.index.assess import sources_of
from notesync.model.records import Cut
from notesync.model.replies import Claim
from notesync.model.sources import Source
from notesync.model.subjects import Block
from notesync.notes import block_lines, links
from notesync.notes.block_lines import BlockLine
from notesync.notes.dates import date_in
from notesync.notes.owned import owned_blocks, without_rows
from notesync.plan import record as transitions
from notesync.privacy.text.secrets import masked
from notesync.privacy.withdrawal.late_marks import Hidden, telling_words
from notesync.store.state import Store
from notesync.text import fold, words
from notesync.watch.scan import read


class Withdrawal:
    def __init__(
        self, root: Path, store: Store, files: Collection[str], hidden: str, now: float
    ) -> None:
        """`files` lost some or all of their lines, and `hidden` is what is known of those."""
        self._root, self._store, self._files, self._now = root, store, files, now
        self._text = Hidden(hidden)
        self._hidden = self._text.words
        self._names = {name for path in files for name in _names_of(links.title_of(path))}
        self._is_partly_hidden = all(path in store.files.stamps for path in files) and bool(hidden)

    def of(self, purged: Collection[str], hidden_whole: Collection[str]) -> None:
        """Old briefs and former subjects have blocks too, so every note is looked at."""
        store = self._store
        others = (path for path in store.files.stamps if path not in store.subjects)
        for path in {*purged, *filter(is_note, others)}:
            is_the_only_one = path in hidden_whole and len(self._files) == 1
            is_itself_hidden = is_the_only_one and path not in store.subjects
            blocks = [] if is_itself_hidden else blocks_in(self._root, path)
            if path in purged and not is_itself_hidden:
                lines, spared = self._by_history(path, blocks)
            else:
                lines, spared = self._by_words(blocks), ()
            if is_itself_hidden and path in purged:
                store.update(path, transitions.with_struck, ())
            if lines:
                earlier, texts = store.cuts.get(path, Cut()), {block.text for block in blocks}
                is_known = any(store.history.has_text(path, text) for text in texts)
                ours = spared if is_known else earlier.spared
                store.cuts[path] = Cut(earlier.lines | lines, tuple(texts), ours)
        store.meta.has_purged.set(True)

    def _by_history(self, path: str, blocks: list[Block]) -> tuple[dict[str, str], tuple[str, ...]]:
        """The lines to cut, and the keys of our lines that stay."""
        history, now = self._store.history, self._standing(path)
        alive = {source.id for source in now}
        gone = [source for source in history.basis(path) if source.id not in alive]
        lost = (telling_words(*map(_text_of, gone)) | self._hidden) - telling_words(
            *map(_text_of, now)
        )
        past = [summary for _, summary in history.of(path) if not summary.block.edited]
        claims = [claim for summary in past if summary.reply for claim in summary.reply.claims]
        ours = {line.key: line for s in past for line in block_lines.split(s.block.body)}
        spared = {block_lines.key_of(c.text) for c in claims if _is_borne_out(c, now, lost)}
        spared |= {key for key, line in ours.items() if _is_still_open(line, now)}
        cut = dict.fromkeys(ours.keys() - spared, "")
        edits = {entry: each for entry, each in history.of(path) if each.block.edited}
        for block in (*blocks, *(summary.block for summary in edits.values())):
            for line in block_lines.split(block.body, ours):
                if (
                    line.key not in ours
                    and (own := self._left_of(line, block, ours, lost)) is not None
                ):
                    cut[line.key] = own
        for entry, summary in edits.items():  # a purge keeps these, for the user's words in them
            typed = block_lines.split(summary.block.body, ours)
            marked = {line.key: "" for line in typed if self._text.quotes(line.text)}
            body = masked(without_rows(f"\n{summary.block.body}", cut | marked).removeprefix("\n"))
            history.restamp(entry, "", replace(summary, block=replace(summary.block, body=body)))
        struck = self._store.record(path).struck
        struck = tuple(claim for claim in struck if _is_borne_out(claim, now, lost))
        self._store.update(path, transitions.with_struck, struck)
        return cut, tuple(spared)

    def _left_of(
        self, line: BlockLine, block: Block, ours: Mapping[str, BlockLine], lost: set[str]
    ) -> str | None:
        """Of a line that is not on record. None if it stays whole."""
        if not block.edited:
            return ""  # another machine wrote it, and from what is unknown
        if before := block_lines.forerunner(line, ours.values()):
            is_quoted = lost.intersection(words(before.text), words(line.text))
            return block_lines.typed_into(before, line, lost) if is_quoted else None
        is_a_quote = line.is_like_ours and self._text.has(line.text, 0.6)
        return _without(line, self._hidden) if is_a_quote else None

    def _standing(self, path: str) -> list[Source]:
        """An overview's sources are copies, which have yet to be gathered again."""
        store = self._store
        if path not in store.subjects:
            return [
                s for s in store.history.basis(path) if s.path not in self._files and not s.child
            ]
        return [] if store.subjects[path].is_overview else sources_of(store, path, self._now)

    def _by_words(self, blocks: list[Block]) -> dict[str, str]:
        """For blocks whose sources are unknown. A headline goes with any of its points."""
        cut: dict[str, str] = {}
        for block in blocks:
            lines = block_lines.split(block.body)
            doomed = [
                line for line in lines if line.is_like_ours and self._rests_on_hidden_text(line)
            ]
            if block.edited:
                left = {line.key: self._left_of(line, block, {}, set()) for line in doomed}
                cut |= {key: own for key, own in left.items() if own is not None}
            elif doomed:
                cut |= {line.key: "" for line in (lines[0], *doomed)}
        return cut

    def _rests_on_hidden_text(self, line: BlockLine) -> bool:
        said = telling_words(line.text)
        shared = len(said & self._hidden)
        cited = links.targets(links.as_wikilinks(line.citations))
        if any(self._names & _names_of(name.rpartition("/")[2]) for name in cited):
            return bool(shared) or not self._is_partly_hidden
        return shared > 2 and shared * 2 > len(said) and not cited


def blocks_in(root: Path, path: str) -> list[Block]:
    """From the disk, since the index keeps only the blocks of subjects."""
    found = read(f"{root}/{path}")
    data = found.content if found and isinstance(found.content, bytes) else b""
    return owned_blocks(data.decode(errors="replace")) if b"notesync" in data else []


def _is_borne_out(claim: Claim, standing: list[Source], lost: set[str]) -> bool:
    """The model saw the private text too, so its word for what a claim rests on is not enough."""
    cited = [source for source in standing if source.id in claim.sources]
    said = telling_words(claim.text)
    if len(cited) < len(set(claim.sources)) or said & lost:
        return False
    return len(said & telling_words(*map(_text_of, cited))) * 2 >= len(said) > 0


def _is_still_open(line: BlockLine, standing: list[Source]) -> bool:
    said = set(words(line.text.partition(" · ")[0]))
    tasks = (source for source in standing if source.task and source.task.open)
    return line.is_open_item and (
        not line.citations or any(said <= set(words(t.text)) for t in tasks)
    )


def _without(line: BlockLine, taken: set[str]) -> str:
    kept = (word for word in line.text.split() if set(words(word)) - taken or not words(word))
    return " ".join(kept)


def _text_of(source: Source) -> str:
    return " ".join((source.text, source.title, *source.above))


def _names_of(title: str) -> set[str]:
    """Logseq links a day's page by another spelling of its date."""
    return {
        fold(title),
        fold(title.rpartition(".")[0] or title),
        str(date_in(title) or fold(title)),
    }

"""Checks what is on file for terms that its inputs lack. It calls no model."""

from collections.abc import Iterable

from msgspec import Struct

from notesync.model.subjects import Block
from notesync.notes.block import OPEN_ITEM, lines_of
from notesync.summarize.checks.grounding import Grounds
from notesync.vault import Vault


class Ungrounded(Struct):
    path: str
    terms: list[str]


class Rate(Struct):
    checked: int
    rate: float
    ungrounded: list[Ungrounded]

    @classmethod
    def of(cls, checked: list[Ungrounded]) -> "Rate":
        ungrounded = [item for item in checked if item.terms]
        return cls(len(checked), len(ungrounded) / (len(checked) or 1), ungrounded)


class Audit(Struct):
    summaries: Rate
    findings: Rate  # of reviews; one with such a term was dropped when it was raised


def audit(vault: Vault, paths: Iterable[str] | None = None) -> Audit:
    store, summaries = vault.store, []
    for path in sorted(store.subjects if paths is None else paths):
        subject = store.subjects[path]
        block, basis = subject.block, store.history.basis(path)
        # A stale summary is judged by the sources that it was written from, if those are known.
        if block and basis and _was_written_here(vault, path, block):
            grounds = Grounds.of(subject, vault.settings.kinds[subject.kind], basis)
            story = [line for line in lines_of(block.body) if not line.startswith(OPEN_ITEM)]
            summaries.append(Ungrounded(path, grounds.missing("\n".join(story))))
    findings = [Ungrounded(path, list(f.ungrounded)) for path, f in store.history.findings()]
    return Audit(Rate.of(summaries), Rate.of(findings))


def _was_written_here(vault: Vault, path: str, block: Block) -> bool:
    """Of a block that was found in the note, the sources and the day are not known."""
    ours = (summary for _, summary in vault.store.history.of(path) if summary.reply)
    is_on_record = any(summary.block.text == block.text for summary in ours)
    return is_on_record and not vault.store.record(path).unwritten

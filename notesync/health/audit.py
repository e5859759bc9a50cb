"""Checks what is on file for terms that its inputs lack. It calls no model."""

from collections.abc import Iterable

from msgspec import Struct

from notesync.notes.block import lines_of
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
        is_known = block and store.history.has_text(path, block.text)
        if block and basis and is_known and not store.record(path).unwritten:
            grounds = Grounds.of(subject, vault.settings.kinds[subject.kind], basis)
            summaries.append(Ungrounded(path, grounds.missing("\n".join(lines_of(block.body)))))
    findings = [Ungrounded(path, list(f.ungrounded)) for path, f in store.history.findings()]
    return Audit(Rate.of(summaries), Rate.of(findings))

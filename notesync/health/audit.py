"""Checks what is on file for terms that its inputs lack. It calls no model."""

import datetime as dt
from collections.abc import Iterable

from msgspec import Struct

from notesync.summarize.checks.grounding import ungrounded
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
        ours = [summary for _, summary in store.history.of(path) if summary.reply]
        # Of a block that was found in the note, the sources and the day are not known.
        reply = next((s.reply for s in ours if block and s.block.text == block.text), None)
        if reply and basis and not store.record(path).unwritten:
            days = {str(dt.date.fromtimestamp(summary.at)) for summary in ours}  # each was "today"
            kind, me = vault.settings.kinds[subject.kind], vault.settings.me
            summaries.append(Ungrounded(path, ungrounded(reply, subject, kind, basis, me, *days)))
    findings = [Ungrounded(path, list(f.ungrounded)) for path, f in store.history.findings()]
    return Audit(Rate.of(summaries), Rate.of(findings))

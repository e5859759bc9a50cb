"""What `init` shows of a folder."""

from collections.abc import Iterator

from notesync.notes.links import title_of
from notesync.report.survey import Survey
from notesync.report.text import Line
from notesync.report.text.calls import estimate_lines
from notesync.report.text.status import file_lines
from notesync.report.text.suggest import glance_lines
from notesync.text import count, listed


def survey_lines(survey: Survey) -> Iterator[Line]:
    status = survey.status
    found = f"{count(survey.files, 'file')}, {count(len(status.subjects), 'subject')}"
    yield Line(f"{status.vault}: {found}", "strong")
    for kind in status.kinds:
        titles = [title_of(s.path) for s in status.subjects if s.kind == kind.kind]
        yield Line(f"  {kind.kind} ({kind.subjects:,}): {listed(titles)}")
    if survey.empty:
        yield Line(f"  {survey.empty:,} of them have nothing to summarize yet.")
    yield Line(f"Privacy: {status.hidden}.")
    yield from file_lines("Will be skipped", [*status.problems, *status.skipped], 6)
    if status.unknown_statuses:
        unknown = listed(status.unknown_statuses, 8)
        yield Line(
            f"Statuses that notesync does not know, which get the default age-out: {unknown}"
        )
    if survey.preview:
        path, (headline, *points) = survey.preview
        yield from (Line(), Line(f"A preview of {path}, from the built-in digest:", "strong"))
        yield from (Line(f"  {headline}"), *(Line(f"  - {point}") for point in points), Line())
    if survey.estimate.calls:
        yield Line("The digest is free. A first run with a model would cost:")
        yield from estimate_lines(survey.estimate, itemised=False)
    yield from glance_lines(survey.unmatched)
    if survey.suggestions:
        yield from (Line(), Line("No note is a client, project or person. These could be kinds:"))
    for each in survey.suggestions:
        yield Line(f"  {each.word}: {count(each.notes, 'note')}, by {each.place}")

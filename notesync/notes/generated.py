"""What plugins write into a note by themselves. It repeats other notes, or says nothing."""

import re

from notesync.notes.regions import Span
from notesync.text import has_any

# Editors and plugins keep these up to date. They say nothing of the subject.
_BOOKKEEPING = frozenset(
    "collapsed, id, heading, background-color, logseq.order-list-type, cssclass, cssclasses, "
    "notesync, match_plain, private, publish, public, card-last-interval, card-repeats, "
    "card-ease-factor, card-next-schedule, card-last-reviewed, card-last-score, query-table, "
    "query-properties, query-sort-by, query-sort-desc, filters".split(", ")
)
# However it is joined up: `lastSync`, `date modified`, `readwise_synced_at`, `word-count`.
_STAMP_OF_A_TOOL = re.compile(
    r"(?:date|last)?[ _-]?(?:updated|modified)[ _-]?(?:at|on|date|time)?|lastmod|mtime"
    r"|last[ _-]?(?:edited|opened|viewed|accessed|fetched|imported|pulled|pushed)[ _-]?(?:at|time)?"
    r"|[\w -]{0,20}(?:last[ _-]?sync|synced)[ _-]?(?:at|on|date|time)?"
    r"|sync[ _-]?(?:at|time|timestamp|hash|id|token|version|status)"
    r"|(?:word|char|view)[ _-]?count|etag|checksum|content[ _-]?hash"
)
# What stands on either side of a query's output, and of Logseq's record of time spent.
_OUTPUT = (
    (":LOGBOOK:", ":END:"),
    ("<!-- SerializedQuery:", "<!-- SerializedQuery END"),
    ("<!-- SerializedDataviewJS", "<!-- SerializedDataviewJS END"),
    ("%% DATAVIEW_PUBLISHER: start", "%% DATAVIEW_PUBLISHER: end"),
    ("%% run start", "%% run end"),
    ("%% Begin Waypoint", "%% End Waypoint"),
    ("%% Begin Landmark", "%% End Landmark"),
    ("%% Zoottelkeeper: Beginning", "%% Zoottelkeeper: End"),
)


class Bookkeeping:
    """The keys of the properties that are never read."""

    def __init__(self, extra: tuple[str, ...]) -> None:
        self._extra = extra

    def __contains__(self, key: object) -> bool:
        is_listed = key in _BOOKKEEPING or key in self._extra
        return is_listed or bool(_STAMP_OF_A_TOOL.fullmatch(str(key)))


def output_spans(text: str) -> list[Span]:
    """The rest of a closing comment is cut as any comment is."""
    spans = []
    for opener, closer in _OUTPUT if has_any(text, ("<!--", "%%", ":END:")) else ():
        before, *parts = text.split(closer)
        end = -len(closer)
        for part in [before, *parts][:-1]:
            end += len(closer) + len(part)
            if (start := part.rfind(opener)) >= 0:
                spans.append((end - len(part) + start, end + len(closer)))
    return spans

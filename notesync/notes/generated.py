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
_TO_THE_SECOND = re.compile(r"[\w ,./-]{0,40}[ T]\d\d?:\d\d:(\d\d)[\w .:+-]{0,15}")
_OF_THE_PAST = re.compile(r"ed[ _-]?(?:at|on|time)?$|^last|stamp")
_DATES_A_NOTE = re.compile(r"^date$|^day$|creat|due|deadline|start|meeting|contact")
_HASH = re.compile(r"(?:\w+[:-])?(?=.*\d)(?=.*[a-f])[0-9a-f-]{16,128}|1[6-9]\d{8}(?:\d{3}|\.\d+)?")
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


def is_stamp(key: str, value: str) -> bool:
    """Whatever its key, nobody types a hash, or a time to the second."""
    is_time = _TO_THE_SECOND.fullmatch(value)
    is_exact = is_time and (is_time[1] not in ("00", "59") or _OF_THE_PAST.search(key))
    return bool((is_exact and not _DATES_A_NOTE.search(key)) or _HASH.fullmatch(value))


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

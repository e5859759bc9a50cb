"""Sources as short, readable lines."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from notesync.config.kinds import CLAIM_CHARS
from notesync.model.replies import Claim
from notesync.model.sources import Match, Source
from notesync.notes import inert, links
from notesync.notes.regions import MARKER_WORDS
from notesync.notes.tasks import task_words
from notesync.sources import deals
from notesync.summarize.digest.weight import is_attendance, weight
from notesync.text import fold, words
from notesync.words import (
    FUNCTION_WORDS,
    VALUE_KEYS,
)

Groups = list[list[Claim]]

LINE_CHARS = 200
_READ_CHARS = 2000
_NOISE = re.compile(
    rf"~~.*?~~|\{{\{{.*?\}}\}}|</?[a-zA-Z][^<>]*>|<%.*?%>|{MARKER_WORDS}|</?think", re.I
)
_BULLET = re.compile(r" *-(?: |$)")
_CLUTTER = re.compile(r"!\[\[[^\[\]]*\]\]|(?<!\S)[\w.-]+:: .*")  # embeds, and a block's fields
_LINK_TARGET = re.compile(rf" \((?:{links.URL.pattern}|\[\[[^\[\]]*\]\])\)", re.I)
_LAST_TAGS = re.compile(r"(\S+)(?: #[\w/-]+)+ *$")
# A short word before a stop may be "Mr." or "17.", which end no sentence.
_SENTENCE_END = re.compile(r" (?:(?<=\w{3}[.!?] )|(?<=[%€)][.!?] ))")
_CUT_SHORT = re.compile(r"[\W\d]+$")
_LEADING_DATE = re.compile(r"^\d{4}-\d\d-\d\d[ _-]*")
_UNDER_ITS_NAME = (Match.UNDER_HEADING, Match.UNDER_MENTION)
_LABEL_CHARS = 40
_MOST_ON_A_LINE = 6
_EMPTY_LABELS = frozenset(
    """notes note log journal today morning afternoon evening misc work admin inbox calls meetings
    summary discussion update updates""".split()
)


def say(source: Source, label: str = "") -> Claim:
    text = sentence(wording(source))
    return Claim(f"{label}: {text}" if label else text, (source.id,))


def tell(source: Source) -> Claim:
    """As news: with its date, and with the heading without which it might mislead."""
    parts = (str(source.date or ""), label_of(source), sentence(telling(source)))
    return Claim(": ".join(filter(None, parts)), (source.id,))


def claim(text: str, source: Source) -> Claim:
    return Claim(sentence(shortened(plain(text), LINE_CHARS)), (source.id,))


def say_task(source: Source, label: str) -> Claim:
    if source.task and source.task.due:
        text = f"{label}: {wording(source).rstrip('.')}, due {source.task.due}."
        return Claim(text, (source.id,))
    return say(source, label)


def on_one_line(label: str, items: Sequence[tuple[Source, str]]) -> list[Claim]:
    """As many as fit, and a count of the rest. With no items there is no line."""
    items = [item for item in items if item[1]]
    for number in range(min(len(items), _MOST_ON_A_LINE), 0, -1):
        said = "; ".join(shortened(text, LINE_CHARS) for _, text in items[:number])
        rest = f"; and {len(items) - number:,} more" if len(items) > number else ""
        if len(text := sentence(f"{label}: {said}{rest}")) <= CLAIM_CHARS:
            return [Claim(text, tuple(source.id for source, _ in items[:number]))]
    return []


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…", "。", '"', "”")) else text.rstrip(":,;") + "."


def is_sentence(text: str) -> bool:
    """An entry in an index or a list of links is none."""
    return len(words(links.WIKILINK.sub("", text[:LINE_CHARS]))) > 2 or "。" in text


def wording(source: Source) -> str:
    """Of a task, only what is to be done."""
    if source.task:
        return _best_part(_line(task_words(source.text)))
    return shortened(plain(_row(source)), LINE_CHARS) if source.cells else telling(source)


@lru_cache(maxsize=32)  # a line is first tried, and then said
def telling(source: Source) -> str:
    """A passage with the bullets under it, the weightiest of them first."""
    first, *below = source.text[:_READ_CHARS].split("\n")
    text = _line(task_words(source.text) if source.task else first)
    if is_attendance(text) and source.title != str(source.date):
        text = f"{undated(source.title)}, {text[0].lower()}{text[1:]}"  # the meeting is the news
    if not (points := sorted(_points(below), key=weight, reverse=True)):
        return _best_part(text)
    if weight(points[0]) > weight(text):
        text = shortened(text, 2 * _LABEL_CHARS)
    text = _best_part(text)
    text += "" if not text else " " if text.endswith((":", ".", "?", "!", "…")) else ": "
    room = LINE_CHARS - len(text)
    return (text + _as_many_as_fit(points, "; ", room) if room > _LABEL_CHARS else text).strip()


def _points(lines: list[str]) -> list[str]:
    """The outermost bullets, each with those under it."""
    points: list[str] = []
    outermost = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    for line in lines:
        if not (said := _line(line).rstrip(".")):
            continue
        if points and line[outermost].isspace():
            points[-1] = f"{points[-1].rstrip(':')}, {said}"
        else:
            points.append(said)
    return points


def label_of(source: Source) -> str:
    """The short heading above a line, such as "Risks" or "Fixed"."""
    heading = source.above[-1] if source.above else ""
    if not heading or len(heading) > _LABEL_CHARS or source.via.match in _UNDER_ITS_NAME:
        return ""
    return _as_label(heading) if heading != source.title else ""


@lru_cache(maxsize=256)
def _as_label(heading: str) -> str:
    label = _line(heading).rstrip(":")
    is_telling = label[:1].isalpha() and label[-1].isalpha() and fold(label) not in _EMPTY_LABELS
    return label if is_telling and not any(map(str.isdecimal, label)) else ""


def undated(title: str) -> str:
    return _LEADING_DATE.sub("", title) or title


def _line(text: str) -> str:
    """Without its bullet and its clutter. Each cheap test saves a slow pattern."""
    text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
    if "(" in text:
        text = _LINK_TARGET.sub("", text)
    if "::" in text or "![" in text:
        text = _CLUTTER.sub("", text)
    tagged = "#" in text and _LAST_TAGS.search(text)
    if tagged and fold(tagged[1]) not in FUNCTION_WORDS:  # "Call #acme" needs its tag
        text = text[: tagged.end(1)]
    return plain(links.unlinked(text))


def _best_part(text: str) -> str:
    """Of a long passage, as many whole sentences as fit, from the weightiest on."""
    if len(text) <= LINE_CHARS:
        return text
    sentences = _sentences(text)
    start = sentences.index(max(sentences, key=weight))
    return _as_many_as_fit(sentences[start:], " ", LINE_CHARS)


def _as_many_as_fit(parts: list[str], joint: str, room: int) -> str:
    kept, *following = parts
    for more in following:
        if len(kept) + len(joint) + len(more) > room:
            break
        kept += joint + more
    return shortened(kept.strip(), room)


def _sentences(text: str) -> list[str]:
    return re.findall("[^。]*。|[^。]+", text) if "。" in text else _SENTENCE_END.split(text)


def shortened(text: str, limit: int) -> str:
    """It never ends on a number: "$1.2 million" must not become "$1.2…"."""
    if len(text) <= limit:
        return text
    kept = text[: limit - 1]
    return _CUT_SHORT.sub("", kept.rpartition(" ")[0] if " " in kept[limit // 2 :] else kept) + "…"


def plain(text: str) -> str:
    """Removing one piece of noise can form another, so it repeats."""
    text = inert.plain(_without_noise(text))
    return text if _without_noise(text) == text else plain(text)


def _without_noise(text: str) -> str:
    may_have_some = "<" in text or "~~" in text or "{{" in text or "notesync" in text.casefold()
    return _NOISE.sub("", text) if may_have_some else text


def deal(row: Source, *, with_client: bool = True, with_title: bool = True) -> str:
    """As in "Orlen Bakery, 2027 renewal, $18,500 (Negotiation)"."""
    client = deals.name(row) if with_client else ""
    title = deals.title(row) if (with_title or not client) and deals.title(row) != client else ""
    what = ", ".join(filter(None, [client, title, row.cell(*VALUE_KEYS)]))
    return f"{what} ({deals.stage(row)})" if what else deals.stage(row)


def _row(row: Source) -> str:
    if not deals.stage(row):
        return "; ".join(map(": ".join, sorted(row.cells)))
    step = "" if deals.is_closed(row) else deals.next_step(row)
    return f"{deal(row)}. Next step: {step}" if step else deal(row)


def by_due(sources: Iterable[Source]) -> list[Source]:
    """Soonest first, then the newest of those with no due date."""
    return sorted(by_date(sources), key=lambda s: (s.task and s.task.due) or dt.date.max)


def by_date(sources: Iterable[Source]) -> list[Source]:
    """Newest first."""

    def key(source: Source) -> tuple[dt.date, str, int]:
        date = (source.task and source.task.done) or source.date or dt.date.min
        return date, fold(source.title), -source.line

    return sorted(sources, key=key, reverse=True)

"""Sources as short, readable lines."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import lru_cache

from notesync.model.replies import Claim
from notesync.model.sources import Source
from notesync.notes import inert, links, tasks
from notesync.notes.regions import MARKER_WORDS
from notesync.summarize.digest import news
from notesync.text import fold
from notesync.words import (
    CLIENT_KEYS,
    DEAL_KEYS,
    FUNCTION_WORDS,
    STAGE_KEYS,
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
_SENTENCE_END = re.compile(r" (?<=\w{3}[.!?] )")
_CUT_SHORT = re.compile(r"[\W\d]+$")
_NO_STEP = ("", "-", "–", "none", "n/a")


def say(source: Source, label: str = "") -> Claim:
    text = sentence(wording(source))
    return Claim(f"{label}: {text}" if label else text, (source.id,))


def say_task(source: Source, label: str) -> Claim:
    if source.task and source.task.due:
        text = f"{label}: {wording(source).rstrip('.')}, due {source.task.due}."
        return Claim(text, (source.id,))
    return say(source, label)


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…", "。", '"', "”")) else text.rstrip(":,;") + "."


@lru_cache(maxsize=32)  # a line is first tried, and then said
def wording(source: Source) -> str:
    if source.cells and not source.is_properties and not source.task:
        return shortened(plain(_row(source)), LINE_CHARS)
    first, *children = source.text[:_READ_CHARS].split("\n")
    if source.task:
        mark = tasks.MARK.match(first)
        first, children = tasks.DECORATION.sub("", first[mark.end() if mark else 0 :]), []
    text = _line(first)
    if listed := "; ".join(filter(None, (_line(child).rstrip(".") for child in children[:8]))):
        text += f" {listed}" if not text or text.endswith((":", ".", "?", "!")) else f": {listed}"
    if news.is_attendance(text) and source.title != str(source.date):
        text = f"{source.title}, {text[0].lower()}{text[1:]}"  # the meeting itself is the news
    return _best_part(text.strip())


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
    kept, *following = sentences[sentences.index(max(sentences, key=news.weight)) :]
    for more in following:
        if len(kept) + len(more) >= LINE_CHARS:
            break
        kept += f" {more}"
    return shortened(kept.strip(), LINE_CHARS)


def _sentences(text: str) -> list[str]:
    return re.findall("[^。]*。|[^。]+", text) if "。" in text else _SENTENCE_END.split(text)


def opening(text: str) -> str:
    """The first sentence."""
    return _sentences(_line(text))[0]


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


def stage_of(row: Source) -> str:
    return row.cell(*STAGE_KEYS)


def deal(row: Source, *, with_client: bool = True, with_title: bool = True) -> str:
    """As in "Orlen Bakery, 2027 renewal, $18,500 (Negotiation)"."""
    client = row.cell(*CLIENT_KEYS, "name") if with_client else ""
    title = row.cell(*DEAL_KEYS) if with_title or not client else ""
    what = ", ".join(filter(None, [client, title, row.cell(*VALUE_KEYS)]))
    return f"{what} ({stage_of(row)})" if what else stage_of(row)


def next_step(row: Source) -> str:
    step = row.cell("next step", "next action", "next")
    return "" if fold(step) in _NO_STEP else step


def _row(row: Source) -> str:
    if not stage_of(row):
        return "; ".join(map(": ".join, sorted(row.cells)))
    return f"{deal(row)}. Next step: {step}" if (step := next_step(row)) else deal(row)


def by_due(sources: Iterable[Source]) -> list[Source]:
    """Soonest first, then the newest of those with no due date."""
    return sorted(by_date(sources), key=lambda s: (s.task and s.task.due) or dt.date.max)


def by_date(sources: Iterable[Source]) -> list[Source]:
    """Newest first."""

    def key(source: Source) -> tuple[dt.date, str, int]:
        date = (source.task and source.task.done) or source.date or dt.date.min
        return date, fold(source.title), -source.line

    return sorted(sources, key=key, reverse=True)

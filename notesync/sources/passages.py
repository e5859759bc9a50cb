"""Walks a file's passages, and makes each a source for those who own it."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from notesync.formats import without_suffix
from notesync.model.sources import Doubt, Match, Progress, SourceType, Task, Via
from notesync.notes.dates import is_only_a_day
from notesync.notes.lead_ins import is_header_line
from notesync.notes.links import unlinked
from notesync.notes.mail import with_mails
from notesync.notes.node import NO_EXTRAS, Node, Shape
from notesync.notes.outline import walk
from notesync.notes.tasks import is_waiting, progress_of
from notesync.sources.entries import Entries
from notesync.sources.found import ABOVE_CHARS, PIPELINE, TOP, Above, Found
from notesync.sources.header import Header
from notesync.sources.mentions import (
    Mentions,
    Shared,
    all_of,
    doubted,
    merged,
    only_sure,
    passed_on,
    without,
)
from notesync.sources.siblings import Owned, Siblings, nearby
from notesync.text import fold, is_sentence
from notesync.words import STAGE_KEYS

Anchor = Callable[[str], str | None]  # the text of a Logseq block, by its id

REFERENCE = re.compile(r"(?:\{\{embed \(|\()\(([0-9a-f-]{36})\)\)(?: ?\}\})?")
_WHOLE_CHARS = 600  # a longer passage is split, so that an edit does not send all of it again
_SHORT_NOTE_CHARS = 1500
_UNDER = {Shape.SECTION: Match.UNDER_HEADING, Shape.MAIL: Match.MAIL}
_OPENING_CLAUSE = re.compile(r"(?:\[\[[^\]]*+\]\]|.){8,}?(?=[,.;:] | [-–—] |$)|.*")


class Passages:
    def __init__(
        self,
        found: Found,
        header: Header | None,
        anchor: Anchor,
        nodes: list[Node],
        is_board: bool = False,
    ) -> None:
        self._found, self._header, self._anchor = found, header, anchor
        self._directory, self._nodes = found.directory, nodes
        self._entries = Entries(found, header, nodes)
        self._is_board = is_board
        self._host: set[str] = set()  # the clients that the whole note is about
        self._keeps_pipeline = bool(found.settings.overview_kinds)
        self._shown: dict[int, Mentions] = {}  # who embeds the passage on each line
        self._footnotes: list[tuple[Node, Above]] = []
        self._citing: dict[str, list[Owned]] = {}  # by the footnote's label
        self.embeds: dict[str, dict[str, Mentions]] = {}  # who reads each part of each note

    def show(self, node: Node, readers: Mentions) -> None:
        self._shown[node.line] = merged(self._shown.get(node.line, {}), readers)

    def read(self, whole: Mentions) -> None:
        title = fold(self._found.title)
        body: list[Node] = []
        for node in self._nodes:
            is_title = node.level == 1 and fold(node.text) == title
            for child in node.children if is_title and node.line in self._shown else ():
                self.show(child, self._shown[node.line])
            body += node.children if is_title else [node]
        self._host = {s for s in only_sure(whole) if self._is_client(s)}
        opener = next((node for node in walk(body) if not node.level), None)
        if opener and self._may_be_handed_over and _may_say_whose(opener):
            named = self._entries.mentions(opener)
            is_short = named and sum(len(node.text) for node in walk(body)) < _SHORT_NOTE_CHARS
            if is_short and not any(map(_is_a_day, walk(body))):
                whole = merged(nearby(named, opener.text), whole)
        self._visit(body, TOP, whole, {}, self._found.is_diary)
        citing, self._citing = self._citing, {}
        for footnote, above in self._footnotes:
            cited = citing.get(fold(footnote.footnote), [])
            owners = passed_on(all_of(each.owners for each in cited), Match.FOOTNOTE)
            owners = merged(owners, {s: how for s, how in whole.items() if s in owners})
            above = above.led_by(
                self._found.as_parent(cited[0].node.text) if len(cited) == 1 else ""
            )
            self._visit(
                [replace(footnote, footnote="")], above, owners if cited else whole, {}, True
            )

    @property
    def _may_be_handed_over(self) -> bool:
        """To whom it opens with. A table, a diary and a subject's own note never are."""
        return bool(self._header) and not (self._found.is_diary or self._found.is_subject)

    def _visit(
        self,
        nodes: list[Node],
        above: Above,
        inherited: Mentions,
        covered: Mentions,
        is_diary: bool,
        is_section: bool = False,
    ) -> None:
        """`inherited` subjects own every node. `covered` ones have it already, in its parent."""
        siblings = Siblings(self._entries, inherited, is_diary, is_section)
        lead = ""  # the paragraph that the bullets below it may belong to
        for node in with_mails(nodes):
            if node.shape is not Shape.ITEM or (node.is_set_off and is_sentence(lead)):
                lead = node.text if node.shape is Shape.PARAGRAPH and not node.task else ""
            if node.footnote:
                self._footnotes.append((node, above))
                continue
            if "((" in node.text:
                node.text = REFERENCE.sub(self._referenced, node.text)
            entries = siblings.owned(node)
            if node.line in self._shown:
                for entry in entries:
                    entry.owners = merged(entry.owners, self._shown[node.line])
                    entry.around = merged(entry.around, self._shown[node.line])
            is_idle = not (node.task or node.cells or any(entry.owners for entry in entries))
            told = covered if is_idle else self._tell(node, entries, above, covered, lead)
            if node.children:
                last = entries[-1]
                how = _UNDER.get(node.shape, Match.UNDER_MENTION)
                owners = _inherited(passed_on(last.named, how), last.around)
                if node.level and _is_sentence(node.text):  # a rule, and so a lead-in's end
                    owners = {s: v for s, v in owners.items() if s in inherited or s in last.named}
                below = self._led(above, last).under(self._found.as_parent(node.text))
                is_day = is_diary or _is_a_day(node)
                self._visit(node.children, below, owners, told, is_day, node.level > 1)

    def _tell(
        self, node: Node, entries: list[Owned], above: Above, covered: Mentions, lead: str
    ) -> Mentions:
        """Returns who has the node's children already."""
        task = self._task(node, above)
        readers = [self._readers(entry, above, task, covered) for entry in entries]
        # Whoever reads every line of a paragraph gets it in one piece.
        of_all = readers[0]
        for each in readers[1:]:
            of_all = {
                s: how
                for s, how in of_all.items()
                if s in each and bool(how.doubt) == bool(each[s].doubt)
            }
        told = self._emit(node, entries[-1], of_all, self._led(above, entries[0]), task)
        if task and not only_sure(entries[0].named):
            owners = {
                s: how for s, how in only_sure(of_all).items() if s in self._directory.identities
            }
            text = self._found.spelled(node.text)
            self._found.keep_for_rollover(owners, node.line, text, above, task, lead)
        for entry, each in zip(entries, readers, strict=True):
            if entry.node is not node:
                place = self._led(above, entry)
                told = merged(
                    told, self._emit(entry.node, entry, without(each, of_all), place, None)
                )
            if entry.node.lines or entry.node.extras is not NO_EXTRAS:
                self._follow(entry, merged(each, covered), above)
        # A parent's text stops at a task, so what lies below one is not covered by it.
        return told if task else merged(told, covered)

    def _readers(
        self, entry: Owned, above: Above, task: Task | None, covered: Mentions
    ) -> Mentions:
        found, node, readers = self._found, entry.node, entry.owners
        if self._host and entry.named and not (entry.is_title or task or node.cells or node.level):
            # In one client's note, another is named in passing.
            guests = {s: readers[s] for s in entry.named if s not in only_sure(entry.around)}
            guests = {s: how for s, how in guests.items() if self._is_client(s)}
            readers = readers | doubted(guests, Doubt.IN_PASSING)
        if not self._directory.clients.keys().isdisjoint(readers):
            tied = {s: how for s, how in readers.items() if s in entry.named or s in entry.around}
            is_news = found.is_news(node.text, above, task)
            readers = merged(found.with_ties(tied, self._heads(entry), is_news), readers)
        if node.shape is Shape.ROW and self._keeps_pipeline and self._is_pipeline(node, above):
            readers = readers | {PIPELINE: Via(Match.OVERVIEW)}
        if task:
            return found.with_agenda(readers, task)
        return without(readers, covered) if covered else readers

    def _is_client(self, subject: str) -> bool:
        return self._directory.identities[subject].kind == "client"

    def _heads(self, entry: Owned) -> set[str]:
        """Those who head its entry, or stand in the clause that opens it."""
        node, heads = entry.node, set(entry.around)
        if node.cells or node.task or node.shape is Shape.MAIL:
            return heads | entry.named.keys()
        opening = _OPENING_CLAUSE.match(node.text[:ABOVE_CHARS]) if entry.named else None
        return heads.union(self._entries.in_text(opening[0]) if opening else ())

    def _follow(self, entry: Owned, readers: Mentions, above: Above) -> None:
        """To the fields, footnotes and embeds of a passage."""
        node, path = entry.node, self._found.path
        fields = [line for line in self._entries.lines(node) if line.is_field]
        if fields and self._header:
            is_named = any(map(self._header.mentions, fields))
            place = TOP if is_named else self._led(above, entry)
            self._header.emit_fields(readers, fields, place)
        for _, label in node.extras.footnotes:
            self._citing.setdefault(fold(label), []).append(entry)
        targets = [target.partition("#") for _, target in node.extras.embeds]
        # Notes that are embedded side by side are not about each other.
        embedded = {self._directory.linked(without_suffix(name), path) for name, _, _ in targets}
        subjects = {s: h for s, h in readers.items() if s not in embedded and s[0] != "/"}
        for name, _, part in targets if subjects else ():
            parts = self.embeds.setdefault(without_suffix(name.strip()), {})
            parts[part] = merged(parts.get(part, {}), passed_on(subjects, Match.EMBED))

    def _referenced(self, reference: re.Match[str]) -> str:
        return self._anchor(reference[1]) or ""

    def _led(self, above: Above, entry: Owned) -> Above:
        return above.led_by(self._found.as_parent(entry.lead_in)) if entry.lead_in else above

    def _is_pipeline(self, row: Node, above: Above) -> bool:
        names = (self._found.title, *above.parents[-1:])
        titled = any("pipeline" in name.lower() for name in names)
        return titled or any(column.lower() in STAGE_KEYS for column, _ in row.cells)

    def _task(self, node: Node, above: Above) -> Task | None:
        task = node.task
        if task and self._is_board and task.progress is Progress.OPEN and above.parents:
            lane = above.parents[0]
            task = replace(
                task, progress=progress_of(lane), waiting=task.waiting or is_waiting(lane)
            )
        return task and self._found.completed(task, node.text, above)

    def _emit(
        self, node: Node, last: Owned, readers: Mentions, above: Above, task: Task | None
    ) -> Mentions:
        """Returns who got the node's children with it."""
        if not readers or node.shape is Shape.MAIL:
            return {}
        found, family = self._found, ""
        of_family: Mentions = {}
        if node.shape is Shape.SECTION and not task and not _is_sentence(node.text):
            # A heading travels with what is under it. With nothing there, only a mention counts.
            named = {} if any(each.text or each.children for each in node.children) else last.named
            readers = {s: how for s, how in readers.items() if s in named and s != found.path}
        elif node.children and not node.level:
            family = "\n".join([node.text, *_child_lines(node.children, "")]).strip()
            family = REFERENCE.sub(self._referenced, family)
            if len(found.spelled(family)) <= _WHOLE_CHARS:
                of_family = self._of_every_child(last, readers)
        kind = SourceType.TASK if task else SourceType.ROW if node.cells else SourceType.PASSAGE
        cells = tuple([(column, found.spelled(value)) for column, value in node.cells])
        for text, group in ((family, of_family), (node.text, without(readers, of_family))):
            if text and group:
                found.emit(group, kind, node.line, found.spelled(text), above, task, cells)
        return of_family

    def _of_every_child(self, parent: Owned, readers: Mentions) -> Mentions:
        """The readers from whom no line below it is kept, as another's."""
        owners, shared = parent.owners, Shared(self._directory, parent.owners)
        for node in walk(parent.node.children) if len(owners) > 1 else ():
            kept = shared.narrowed(self._entries.mentions(node))
            if kept is not shared.owners:
                owners = {subject: how for subject, how in kept.items() if subject in owners}
        if len(owners) == len(parent.owners):
            return readers
        return {subject: how for subject, how in readers.items() if subject in owners}


def _inherited(named: Mentions, around: Mentions) -> Mentions:
    """Its children have it above them, and need no neighbour of it to be judged."""
    return merged(named, {s: h for s, h in around.items() if not (h.doubt and s in named)})


def _may_say_whose(opener: Node) -> bool:
    """The first of several bullets or rows does not, but a table of mail headers does."""
    is_header = len(opener.cells) == 2 and is_header_line(opener.cells[0][1])
    return not opener.part and (is_header or (opener.shape is Shape.PARAGRAPH and not opener.task))


def _is_a_day(node: Node) -> bool:
    """A heading that is only a date opens a day of a diary."""
    return bool(node.level) and is_only_a_day(unlinked(node.text))


def _is_sentence(heading: str) -> bool:
    """A paragraph becomes a heading when a `---` rule follows it closely, and is still prose."""
    return len(heading) > ABOVE_CHARS or heading.endswith((".", "!", "。"))


def _child_lines(nodes: list[Node], indent: str) -> Iterator[str]:
    """Tasks are left out, because each is a source of its own."""
    for node in nodes:
        if not node.task:
            if node.text:
                yield indent + ("- " if node.shape is Shape.ITEM else "") + node.text
            yield from _child_lines(node.children, indent + "  ")

"""Whom one passage names, and where a paragraph of several lines passes from one to another."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from notesync.model.sources import Doubt, Match
from notesync.notes import lead_ins
from notesync.notes.node import Line, Node
from notesync.notes.outline import walk
from notesync.sources.found import Found
from notesync.sources.header import Header
from notesync.sources.mentions import Mentions, all_of, merged, only_sure, passed_on
from notesync.text import is_sentence, name_key
from notesync.vocabulary import is_everyday

_SHORTEST_WRAPPED = 60  # characters in a line


class Entry(Struct):
    """A passage, or the lines of a paragraph that belong together."""

    node: Node
    named: Mentions
    lines: Sequence[Line] = ()

    @property
    def first_line(self) -> str:
        return self.lines[0].text if self.lines else self.node.text

    @property
    def has_header_line(self) -> bool:
        texts = [x.text for x in self.lines if not x.is_field] if self.lines else [self.node.text]
        return any(map(lead_ins.is_header_line, texts))

    @property
    def is_bold(self) -> bool:
        return bool(self.lines) and self.lines[0].is_bold


class Entries:
    def __init__(self, found: Found, header: Header | None, nodes: list[Node]) -> None:
        """With no header it is a CSV file, whose first row may be no column names."""
        self.directory, self._path, self._header = found.directory, found.path, header
        self._nodes, self._is_diary = nodes, found.is_diary

    def of(self, node: Node, is_led: bool) -> list[Entry]:
        named = self.mentions(node)
        lines = self.lines(node) if node.lines else []
        if not lines or not (any(x.is_field for x in lines) or (lines[1:] and (named or is_led))):
            return [Entry(node, named, lines)]
        by_line = [(line, self._in_line(line)) for line in lines]
        in_lines = all_of(each for _, each in by_line)
        # In a diary, a name in doubt takes no more than its own line along.
        has_doubt = not in_lines or len(only_sure(in_lines)) < len(in_lines)
        runs = list(_runs(by_line, self._is_diary and has_doubt))
        is_wrapped = not only_sure(named).keys() <= only_sure(in_lines).keys()  # inside a name
        if len(runs) == 1 or node.task or is_wrapped:
            return [Entry(node, merged(in_lines, named), lines)]
        entries = [Entry(node.cut_to(lines), named, lines) for lines, named in runs]
        for entry in entries[1:]:
            entry.node.is_set_off = False
        entries[-1].node.children = node.children
        return entries

    def lines(self, node: Node) -> list[Line]:
        """Without the fields that belong to the whole note."""
        head = self._header.lines if self._header else ()
        return [
            each for each in node.paragraph_lines if not (each.is_field and each.number in head)
        ]

    def mentions(self, node: Node) -> Mentions:
        if not node.cells:
            return self.in_text(node.text)
        found = self.in_text(" | ".join(value for _, value in node.cells))
        found = merged(self.directory.in_row(node.cells), found)
        if not self._header:
            return found
        columns = self.in_text(" | ".join(column for column, _ in node.cells))
        return merged(passed_on(columns, Match.COLUMN), found)

    def in_text(self, text: str) -> Mentions:
        """A first name is surely that of the one person whom the note also names in full."""
        found = self.directory.mentions(text, self._path)
        if not found or not any(how.doubt is Doubt.FIRST_NAME for how in found.values()):
            return found
        namesakes: dict[str, list[str]] = {}
        for subject, how in found.items():
            if how.doubt is Doubt.FIRST_NAME and how.clue[0].isupper():
                namesakes.setdefault(name_key(how.clue), []).append(subject)
        for key, people in namesakes.items():
            present = [person for person in people if person in self._named_in_full]
            if len(present) == 1 and not is_everyday(key):
                how = replace(found[present[0]], doubt=None, clue="")
                found = {s: h for s, h in found.items() if s not in people} | {present[0]: how}
        return found

    @cached_property
    def _named_in_full(self) -> Mentions:
        if not self._header:
            return {}  # the rows of a table have nothing to do with each other
        text = "\n".join([*self._header.texts, *(node.text for node in walk(self._nodes))])
        return only_sure(self.directory.mentions(text, self._path))

    def listed_under(self, node: Node) -> Mentions:
        return all_of(map(self.mentions, node.children))

    def of_mail(self, mail: Node) -> Mentions:
        """Its sender's. One that was sent by no subject is its sole recipient's."""
        said = dict(mail.cells)
        recipients = said.get("to", "")
        is_to_one = recipients.count("@") < 2 and not any(map(recipients.count, ",;"))
        found = self.in_text(said.get("subject", ""))
        for text in (said.get("from", ""), said.get("signature", ""), recipients * is_to_one):
            found = merged(found, owners := self.in_text(text))
            if only_sure(owners):
                break
        return found

    def is_title(self, line: str) -> bool:
        return lead_ins.is_short(line) and lead_ins.is_title(self.directory.shape_of(line))

    def _in_line(self, line: Line) -> Mentions:
        if line.is_field and self._header:
            return self._header.mentions(line)
        return self.in_text(line.text)


def _runs(
    lines: list[tuple[Line, Mentions]], is_strict: bool
) -> Iterator[tuple[list[Line], Mentions]]:
    run, named = [lines[0][0]], [lines[0][1]]
    subjects, has_name = set(only_sure(named[0])), bool(named[0])
    for (before, _), (line, in_line) in pairwise(lines):
        has_ended = is_sentence(before.text) or len(before.text) < _SHORTEST_WRAPPED
        is_in_doubt = not subjects and (has_name or not only_sure(in_line))
        turns = is_strict and is_in_doubt and has_ended and not lead_ins.refers_back(line.text)
        turns = turns or _turns(run, subjects, line, only_sure(in_line))
        if turns and not lead_ins.breaks_off(before.text):
            yield run, all_of(named)
            run, named, subjects, has_name = [], [], set(), False
        run.append(line)
        named.append(in_line)
        subjects.update(only_sure(in_line))
        has_name |= bool(in_line)
    yield run, all_of(named)


def _turns(run: list[Line], so_far: set[str], line: Line, named: Mentions) -> bool:
    """Whether the line is about something else than those above it."""
    if lead_ins.refers_back(line.text):
        return False
    if named and so_far:
        return named.keys() != so_far
    if line.text[0].islower() and not (is_sentence(run[-1].text) or lead_ins.label_of(line.text)):
        return False  # a sentence was wrapped
    if lead_ins.opens_entry(line.text, line.is_bold) or lead_ins.is_clerical(run[0].text):
        return True
    if line.is_field or lead_ins.is_header_line(line.text):
        return False
    is_labelled = bool(lead_ins.label_of(line.text)) and not lead_ins.follows_up(line.text)
    is_roll_call = so_far and lead_ins.changes_topic(lead_ins.label_of(run[0].text))
    return is_labelled and bool(named or is_roll_call) and not run[0].is_field

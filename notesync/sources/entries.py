"""Whom one passage names, and where a paragraph of several lines passes from one to another."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from notesync.model.sources import Match, Via
from notesync.notes import lead_ins
from notesync.notes.lead_ins import Reach, key_of, label_of
from notesync.notes.meeting_words import CLERICAL_KEYS
from notesync.notes.node import Line, Node
from notesync.sources.directory import Mentions
from notesync.sources.found import Found
from notesync.sources.header import Header
from notesync.text import is_sentence


class Entry(Struct):
    """A passage, or the lines of a paragraph that belong together."""

    node: Node
    named: Mentions


class Entries:
    def __init__(self, found: Found, header: Header | None) -> None:
        """With no header it is a CSV file, whose first row may be no column names."""
        self._directory, self._path, self._header = found.directory, found.path, header

    def of(self, node: Node, is_led: bool) -> list[Entry]:
        named = self.mentions(node)
        lines = self.lines(node) if node.lines else []
        if not any(line.is_field for line in lines) and not (lines[1:] and (named or is_led)):
            return [Entry(node, named)]
        by_line = [(line, self._in_line(line)) for line in lines]
        in_lines = {subject: how for _, each in by_line for subject, how in each.items()}
        runs = list(self._runs(by_line))
        if len(runs) == 1 or node.task or not named.keys() <= in_lines.keys():  # a name is wrapped
            return [Entry(node, in_lines | named)]
        entries = [Entry(node.cut_to(lines), named) for lines, named in runs]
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
        directory = self._directory
        if not node.cells:
            return directory.mentions(node.text, self._path)
        found = directory.mentions(" | ".join(value for _, value in node.cells), self._path)
        found = directory.in_row(node.cells) | found
        if not self._header:
            return found
        columns = directory.mentions(" | ".join(column for column, _ in node.cells), self._path)
        return dict.fromkeys(columns, Via(Match.COLUMN)) | found

    def of_mail(self, mail: Node) -> Mentions:
        """Its sender's. One that was sent by no subject is its sole recipient's."""
        said = dict(mail.cells)

        def named_in(*headers: str) -> Mentions:
            text = " | ".join(said.get(header, "") for header in headers)
            return self._directory.mentions(text, self._path)

        recipients = said.get("to", "")
        is_to_one = recipients.count("@") < 2 and not any(map(recipients.count, ",;"))
        owners = named_in("from") or named_in("signature") or (named_in("to") if is_to_one else {})
        return named_in("subject") | owners

    def is_name(self, text: str) -> object:
        return self._directory.whole_name(text.strip())

    def reach(self, entry: Entry, opens_section: bool) -> Reach:
        """That of the farthest-reaching of its first line and its header lines."""
        lines = self.lines(entry.node)
        has_prose = not all(label_of(line.text) or line.is_field for line in lines[1:])
        reaches = [Reach.NOTHING]
        for line in lines:
            if line.is_field:
                is_label = line.text[:1] == "#" or self._reach(line) is Reach.SECTION
                is_lead_in = is_label and opens_section and not entry.node.text
                reaches.append(Reach.SECTION if is_lead_in else Reach.ATTACHED)
            elif line is lines[0] or lead_ins.is_header_line(line.text):
                reach = self._reach(line)
                # With its text below it, a lead-in is a paragraph like any other.
                reaches.append(min(reach, Reach.LIST) if has_prose and not line.is_bold else reach)
        return max(reaches)

    def _reach(self, line: Line) -> Reach:
        return lead_ins.reach_of(line.text, line.is_bold, self.is_name)

    def _in_line(self, line: Line) -> Mentions:
        if line.is_field and self._header:
            return self._header.mentions(line)
        return self._directory.mentions(line.text, self._path)

    def _runs(self, lines: list[tuple[Line, Mentions]]) -> Iterator[tuple[list[Line], Mentions]]:
        run, so_far = [lines[0][0]], dict(lines[0][1])
        for (before, _), (line, named) in pairwise(lines):
            if not lead_ins.runs_on(before.text, line.text) and self._turns(
                run, so_far, line, named
            ):
                yield run, so_far
                run, so_far = [], {}
            run.append(line)
            so_far |= named
        yield run, so_far

    def _turns(self, run: list[Line], so_far: Mentions, line: Line, named: Mentions) -> bool:
        """Whether the line is about something else than those above it."""
        if lead_ins.opens_entry(line.text, line.is_bold) or is_clerical(run[0].text):
            return True
        if lead_ins.refers_back(line.text):
            return False
        if named and so_far:
            return named.keys() != so_far.keys()
        if named:
            is_heading = not (line.is_field or lead_ins.is_header_line(line.text))
            is_apart = label_of(line.text) or is_sentence(run[-1].text)
            return is_clerical(line.text) or bool(is_heading and is_apart and self._reach(line))
        is_roll_call = so_far and lead_ins.are_names(label_of(run[0].text), self.is_name)
        return bool(is_roll_call and label_of(line.text)) and lead_ins.changes_topic(line.text)


def is_clerical(text: str) -> bool:
    return ":" in text[:40] and key_of(label_of(text)) in CLERICAL_KEYS

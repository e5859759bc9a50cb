"""Who owns each of the passages that stand side by side: what follows a mention may continue it.

| A mention in | Surely owns | Possibly owns |
|---|---|---|
| a header line | the rest of its section | |
| a lead-in | what follows, in a diary one block | in a diary, two more blocks |
| any passage | the list directly below | two blocks, in a diary those that open with a pronoun |
"""

from enum import Enum, auto

from msgspec import Struct

from notesync.model.sources import Doubt, Match
from notesync.notes import lead_ins
from notesync.notes.meeting_words import ATTENDEE_KEYS
from notesync.notes.node import Node, Shape
from notesync.notes.skim import NEIGHBOURS
from notesync.sources.entries import Entries, Entry
from notesync.sources.mentions import Mentions, Shared, doubted, merged, passed_on
from notesync.text import is_sentence

_BY_ATTENDANCE = "of attendees"
_WITH = ("w/", "with ")
_MOST_LEADS = 3  # in one role at a time


class Owned(Struct):
    node: Node
    named: Mentions  # in it
    owners: Mentions
    around: Mentions  # the owners that do not need it to name them
    lead_in: str = ""
    is_title: bool = False


class _Role(Enum):
    PASSAGE = auto()
    LEAD_IN = auto()
    HEADER = auto()


class _Lead(Struct):
    """A passage with a mention, while what follows may still continue it."""

    node: Node
    text: str
    named: Mentions
    role: _Role
    blocks: int = 0  # that have followed it; a list that it owns is one
    takes_list: bool = True
    in_list: bool = False
    is_tight: bool = False  # that list has no blank lines, so one would end it


class Siblings:
    """Asked about each in its turn."""

    def __init__(
        self, entries: Entries, inherited: Mentions, is_diary: bool, is_section: bool
    ) -> None:
        self._entries, self._directory, self._inherited = entries, entries.directory, inherited
        self._is_diary, self._is_section = is_diary, is_section
        self._shared = Shared(self._directory, inherited)
        self._leads: list[_Lead] = []
        self._topics: list[Owned] = []  # since the last heading such as "Action items"
        self._is_wound_up = False  # by such a heading
        self._is_first = True

    def owned(self, node: Node) -> list[Owned]:
        if node.shape is Shape.MAIL:
            self._leads, named = [], self._entries.of_mail(node)
            around = self._shared.narrowed(named)
            return [Owned(node, named, merged(named, around), around)]
        return [self._owned(entry) for entry in self._entries.of(node, bool(self._leads))]

    def _owned(self, entry: Entry) -> Owned:
        node, named = entry.node, entry.named
        is_heading = node.level and not is_sentence(node.text)
        if lead_ins.key_of(entry.first_line) in ATTENDEE_KEYS and node.shape is not Shape.ITEM:
            self._forget_attendees()
            entry = Entry(node, merged(self._entries.listed_under(node), named), entry.lines)
        elif named and lead_ins.is_clerical(entry.first_line):
            return Owned(node, {}, merged(named, self._inherited), self._inherited)
        role = self._role(entry) if entry.named else _Role.PASSAGE
        is_title = role is _Role.LEAD_IN and self._entries.is_title(node.text)
        around, lead_in = self._around(entry, role, is_title)
        if is_heading and not self._is_diary and lead_ins.follows_up(node.text):
            around, lead_in = self._wound_up(around)
        owned = Owned(node, named, _owners(named, around), around, lead_in, role != _Role.PASSAGE)
        if is_heading or role is _Role.LEAD_IN:
            self._add_topic(owned)
        stands_alone = node.task or node.cells or (is_heading and role is not _Role.HEADER)
        if entry.named and not stands_alone:
            self._open(entry, role)
        self._is_first = False
        return owned

    def _role(self, entry: Entry) -> _Role:
        node, line = entry.node, entry.first_line
        if node.shape is not Shape.PARAGRAPH and not node.level:
            return _Role.PASSAGE
        opens_section = self._is_first and self._is_section
        if entry.has_header_line:
            return _Role.HEADER if self._is_section or not self._is_diary else _Role.LEAD_IN
        if opens_section and not node.text:  # a line of tags, or fields
            return _Role.HEADER
        is_title = self._entries.is_title(line)
        if is_title and self._is_first and not self._is_diary and line.lower().startswith(_WITH):
            return _Role.HEADER
        is_lead_in = is_title or entry.is_bold or line.endswith(":")
        return _Role.LEAD_IN if is_lead_in and node.text and not node.task else _Role.PASSAGE

    def _around(self, entry: Entry, role: _Role, is_title: bool) -> tuple[Mentions, str]:
        """The owners that it has by its place, and the lead-in that it lies under."""
        if not self._leads:
            return self._shared.narrowed(entry.named, is_title), ""
        continued: Mentions = {}
        going_on, lead_in = [], ""
        for lead in self._leads:
            if (is_sure := self._continues(lead, entry, role)) is None:
                continue
            going_on.append(lead)
            if is_sure:
                detail = _BY_ATTENDANCE * (lead_ins.key_of(lead.text) in ATTENDEE_KEYS)
                continued = merged(passed_on(lead.named, Match.UNDER_LEAD_IN, detail), continued)
                lead_in = lead_in or lead.text
            else:
                continued = merged(nearby(lead.named, lead.text), continued)
        self._leads = going_on
        shared = Shared(self._directory, merged(continued, self._inherited))
        return shared.narrowed(entry.named, is_title), lead_in

    def _continues(self, lead: _Lead, entry: Entry, role: _Role) -> bool | None:
        """Whether it surely continues the lead. None if not even possibly, which ends the lead."""
        node, line = entry.node, entry.first_line
        if lead.role is _Role.HEADER:
            is_replaced = role is not _Role.PASSAGE and self._is_rival(lead, entry)
            return None if is_replaced and not node.level else True
        if node.part != lead.node.part or (lead.node.is_quoted and not node.is_quoted):
            return None
        if node.shape in (Shape.ITEM, Shape.ROW) and _takes_item(lead, node):
            return True
        lead.in_list = False
        if node.shape is Shape.SECTION and not is_sentence(line):
            return None
        if lead.role is _Role.LEAD_IN and (lead_ins.follows_up(line) or role is _Role.HEADER):
            lead.takes_list = not node.children
            return True
        is_led = lead.role is _Role.LEAD_IN
        if lead_ins.refers_back(line) and lead.blocks <= is_led:  # nothing else has come between
            lead.blocks = max(lead.blocks, is_led and node.is_set_off)
            return is_led
        if lead_ins.opens_entry(line, entry.is_bold) or self._is_rival(lead, entry):
            return None
        return self._as_next_block(lead, node, line)

    def _as_next_block(self, lead: _Lead, node: Node, line: str) -> bool | None:
        is_open = lead.role is _Role.LEAD_IN and lead.takes_list and not lead.node.children
        is_open = is_open and not (node.is_set_off and lead_ins.changes_topic(line))
        lead.blocks += node.is_set_off or not is_open
        lead.takes_list = is_open = is_open and (lead.blocks <= 1 or lead.text[-1] != ":")
        if not self._is_diary:
            return is_open or (False if lead.blocks <= NEIGHBOURS else None)
        return lead.blocks <= 1 if is_open and lead.blocks <= 1 + NEIGHBOURS else None

    def _is_rival(self, lead: _Lead, entry: Entry) -> bool:
        """Whether it names another subject in the place of the lead's."""
        if not entry.named or not lead.named.keys().isdisjoint(entry.named):
            return False
        return not Shared(self._directory, lead.named).narrowed(entry.named, is_title=True)

    def _open(self, entry: Entry, role: _Role) -> None:
        node = entry.node
        text = " ".join(line.text for line in node.lines) or node.text
        takes_list = node.shape is Shape.PARAGRAPH and not node.children
        lead = _Lead(node, text, entry.named, role, takes_list=takes_list)
        alike = [each for each in self._leads if each.role is role]
        ended = alike[0] if len(alike) >= _MOST_LEADS else None
        self._leads = [*(each for each in self._leads if each is not ended), lead]

    def _forget_attendees(self) -> None:
        """Another meeting begins."""
        self._leads = [x for x in self._leads if lead_ins.key_of(x.text) not in ATTENDEE_KEYS]
        kept = {s: how for s, how in self._inherited.items() if how.detail != _BY_ATTENDANCE}
        self._inherited, self._shared = kept, Shared(self._directory, kept)

    def _add_topic(self, owned: Owned) -> None:
        if lead_ins.follows_up(owned.node.text):
            return
        if self._is_wound_up:
            self._topics, self._is_wound_up = [], False
        if owned.named or self._topics:
            self._topics.append(owned)

    def _wound_up(self, around: Mentions) -> tuple[Mentions, str]:
        """An "Action items" is surely about the topic above it, if there is only one."""
        self._is_wound_up, topics = True, self._topics
        if len(topics) == 1:
            led = passed_on(topics[0].named, Match.UNDER_LEAD_IN)
            return merged(led, around), topics[0].node.text
        for topic in topics[-NEIGHBOURS:]:
            around = merged(nearby(topic.named, topic.node.text), around)
        return around, ""


def nearby(named: Mentions, text: str) -> Mentions:
    """For a passage that may continue the one with this text."""
    return doubted(passed_on(named, Match.NEARBY, text), Doubt.NEARBY)


def _owners(named: Mentions, around: Mentions) -> Mentions:
    """A line that names its subject needs no lead-in to be understood."""
    if not (named and around):
        return named or around
    needed = (Match.UNDER_LEAD_IN, Match.NEARBY)
    return merged(merged(around, named), {s: h for s, h in around.items() if h.match not in needed})


def _takes_item(lead: _Lead, item: Node) -> bool:
    if lead.in_list:
        takes = not (item.is_set_off and lead.is_tight)
        lead.is_tight |= not item.is_set_off
        return takes
    lead.in_list = lead.takes_list and (lead.role is _Role.LEAD_IN or not item.is_set_off)
    lead.blocks += lead.in_list
    lead.takes_list, lead.is_tight = False, not item.is_set_off
    return lead.in_list

"""Who owns each of the passages that stand side by side, as lead-ins open and close among them."""

from msgspec import Struct

from notesync.model.sources import Match, Via
from notesync.notes import lead_ins
from notesync.notes.lead_ins import Reach, key_of, label_of
from notesync.notes.meeting_words import ATTENDEE_KEYS, TOPIC_KEYS
from notesync.notes.node import Node, Shape
from notesync.notes.outline import walk
from notesync.sources.directory import Directory, Mentions
from notesync.sources.entries import Entries, Entry, is_clerical
from notesync.sources.sharing import Shared
from notesync.text import is_sentence

_LED = Via(Match.UNDER_LEAD_IN)


class Owned(Struct):
    node: Node
    named: Mentions  # in it
    owners: Mentions
    around: Mentions  # the owners that do not need it to name them
    lead_in: str = ""


class _LeadIn(Struct):
    node: Node
    text: str
    named: Mentions
    shared: Shared
    reach: Reach
    has_list: bool = False
    is_tight: bool = False  # its list has no blank lines, so one would end it
    has_body: bool = False

    @property
    def key(self) -> str:
        return key_of(label_of(self.text) or self.text[:60])


class Siblings:
    """Asked about each in its turn."""

    def __init__(
        self, directory: Directory, entries: Entries, inherited: Mentions, is_daily: bool
    ) -> None:
        self._directory, self._entries = directory, entries
        self._inherited, self._is_daily = Shared(directory, inherited), is_daily
        self._lead: _LeadIn | None = None
        self._topics: list[_LeadIn | None] = []  # since the last heading such as "Action items"
        self._is_wound_up = False  # by such a heading

    def owned(self, node: Node, opens_section: bool) -> list[Owned]:
        if node.shape is Shape.MAIL:
            self._lead, named = None, self._entries.of_mail(node)
            around = self._inherited.narrowed(named)
            return [Owned(node, named, named | around, around)]
        entries = self._entries.of(node, bool(self._lead))
        return [self._owned(entry, opens_section) for entry in entries]

    def _owned(self, entry: Entry, opens_section: bool) -> Owned:
        node, named = entry.node, entry.named
        is_clerk = bool(named) and is_clerical(node.text or node.lines[0].text)
        people = {} if is_clerk else named
        is_lead_in = bool(people) and node.shape is Shape.PARAGRAPH and not node.task
        reach = self._entries.reach(entry, opens_section) if is_lead_in else Reach.NOTHING
        if self._lead and not is_clerk and not self._goes_on(self._lead, entry, reach):
            self._lead = None
        lead = self._lead or (self._topic_of(node, named) if node.level else None)
        is_title = bool(people) and self._is_title(node, reach)
        around = (lead.shared if lead else self._inherited).narrowed(people, is_title)
        owners = named | {s: how for s, how in around.items() if not (how is _LED and s in named)}
        owned = Owned(node, people, owners, around, lead.text if lead else "")
        if node.children and (attendees := self._attendees(node)):
            people, reach = attendees, Reach.SECTION
            around = Shared(self._directory, around).narrowed(people)
        if node.level:
            if not lead:
                is_topic = is_title or reach is Reach.SECTION
                self._add_topic(self._lead_in(node, people, around, reach) if is_topic else None)
        elif reach:
            self._open(self._lead_in(node, people, around, reach))
        return owned

    def _is_title(self, node: Node, reach: Reach) -> bool:
        may_be = node.shape is Shape.SECTION or reach is Reach.SECTION
        return may_be and lead_ins.is_title(node.text, self._entries.is_name)

    def _attendees(self, node: Node) -> Mentions:
        """Those who are listed below an "Attendees"."""
        if (
            len(node.text) > 20
            or node.shape is Shape.ITEM
            or key_of(node.text) not in ATTENDEE_KEYS
        ):
            return {}
        return {s: how for each in node.children for s, how in self._entries.mentions(each).items()}

    def _open(self, lead: _LeadIn) -> None:
        outer = self._lead
        if outer:
            if not lead_ins.is_header_line(lead.text) and lead.key not in ATTENDEE_KEYS:
                return
            # More of one header, as the attendees below "Call with Tern" are.
            outer.named.update(lead.named)
            outer.shared = lead.shared
            outer.reach = max(outer.reach, lead.reach) if lead.key in ATTENDEE_KEYS else outer.reach
            return
        lead.has_list = bool(lead.node.children) and lead.key not in ATTENDEE_KEYS
        self._lead = lead
        if lead.reach is Reach.SECTION:
            self._add_topic(lead)

    def _goes_on(self, lead: _LeadIn, entry: Entry, reach: Reach) -> bool:
        node = entry.node
        if node.part != lead.node.part or (lead.node.is_quoted and not node.is_quoted):
            return False
        if node.shape is Shape.SECTION and not is_sentence(node.text):
            return False
        if node.shape is Shape.ITEM:
            return _takes_item(lead, node)
        lines = self._entries.lines(node)
        text, is_bold = (lines[0].text, lines[0].is_bold) if lines else (node.text, False)
        if lead_ins.is_header_line(text):
            is_near = lead.reach is Reach.SECTION or not node.is_set_off
            return is_near and not (lead.has_body or lead.has_list or self._is_rival(lead, entry))
        if lead_ins.follows_up(label_of(text) or text, loosely=not self._is_daily):
            lead.reach, lead.has_list = max(lead.reach, Reach.LIST), bool(node.children)
            return True
        if lead.has_list or reach is Reach.SECTION or lead_ins.opens_entry(text, is_bold):
            return False
        if not lead_ins.refers_back(text):
            is_beyond = lead.reach < Reach.NEXT or (lead.reach is Reach.NEXT and lead.has_body)
            if (node.is_set_off and is_beyond) or self._is_rival(lead, entry):
                return False
            is_apart = node.is_set_off or lead.reach is Reach.ATTACHED
            is_awaited = lead.reach is Reach.SECTION and not (lead.has_body or self._is_daily)
            is_new = node.shape is not Shape.ROW and lead_ins.changes_topic(text, is_awaited)
            if is_apart and is_new:
                return False
        lead.has_body = True
        lead.has_list = any(child.shape is Shape.ITEM for child in node.children)
        return True

    def _is_rival(self, lead: _LeadIn, entry: Entry) -> bool:
        """Whether it names another subject in the place of the lead-in's."""
        if not entry.named or lead.key in ATTENDEE_KEYS:
            return False
        if not lead.named.keys().isdisjoint(entry.named):
            return False
        return not Shared(self._directory, lead.named).narrowed(entry.named, is_title=True)

    def _topic_of(self, heading: Node, named: Mentions) -> _LeadIn | None:
        """An "Action items" belongs to the topic above it, if there is only one."""
        topic = self._topics[0] if len(self._topics) == 1 else None
        if self._is_daily or not self._topics:
            return None
        is_meeting = bool(topic and not lead_ins.are_names(topic.text, self._entries.is_name))
        if lead_ins.follows_up(heading.text, loosely=is_meeting):
            self._is_wound_up = True
            return topic
        is_apart = lead_ins.opens_entry(heading.text, False) or lead_ins.is_aside(heading.text)
        if not topic or topic.node.level or is_apart:
            return None
        if self._says_who_came(topic.node):  # they were there for every item of the meeting
            return None if any(map(self._says_who_came, walk([heading]))) else topic
        return topic if topic.key in TOPIC_KEYS and not named else None

    def _says_who_came(self, node: Node) -> bool:
        return any(
            key_of(label_of(text) or text[:60]) in ATTENDEE_KEYS
            or lead_ins.names_company(text, self._entries.is_name)
            for text in [line.text for line in node.lines] or [node.text]
        )

    def _add_topic(self, topic: _LeadIn | None) -> None:
        if self._is_wound_up:
            self._topics, self._is_wound_up = [], False
        if topic or self._topics:
            self._topics.append(topic)

    def _lead_in(self, node: Node, named: Mentions, around: Mentions, reach: Reach) -> _LeadIn:
        text = " ".join(line.text for line in node.lines) or node.text
        shared = Shared(self._directory, dict.fromkeys(named, _LED) | around)
        return _LeadIn(node, text, dict(named), shared, reach)


def _takes_item(lead: _LeadIn, item: Node) -> bool:
    if lead.has_list:
        takes = not (item.is_set_off and (lead.is_tight or bool(lead.node.children)))
    else:
        takes = lead.reach > Reach.ATTACHED or not (item.is_set_off or item.task)
    lead.has_list, lead.is_tight = True, lead.is_tight or not item.is_set_off
    return takes or lead_ins.refers_back(item.text)

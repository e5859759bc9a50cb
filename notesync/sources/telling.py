"""What a line tells of: something that took place, a plan, silence, or work done alone.

English words are known, and the commonest for plans and silence in German, French and Spanish.
A line with none of them tells of something that took place.
"""

import datetime as dt
import re
from collections.abc import Iterator
from enum import Enum, auto

from notesync.notes.dates import spelled_dates
from notesync.notes.links import WIKILINK
from notesync.notes.relative_dates import resolve_relative
from notesync.text import fold

READ_CHARS = 600  # of a passage: what it is shows in its opening
_NAME = "ǂ"  # stands for the subject, whose name may be a word such as Will


class Telling(Enum):
    EXCHANGE = auto()
    WORK = auto()
    NOTHING = auto()  # a plan, a reminder, silence, or a detail kept for reference


def _any_of(phrases: str) -> str:
    return rf"(?:{'|'.join(phrase.strip() for phrase in phrases.split(','))})\b"


_MEETING = _any_of(
    """call, meeting, mtg, lunch, coffee, dinner, drinks, chat, catch-?up, check-?in, sync, demo,
    workshop, visit, interview, session, kick-?off, review, 1:1, 1-1"""
)
_REACH = _any_of(
    """call, ring, phone, e-?mail, mail, text, message, ping, chase, nudge, contact, ask, tell,
    send, invite, thank, remind, meet, see, visit, reply, answer, write to, talk, speak, follow up,
    follow-up, f/u, reach out, check in, catch up, get back"""
)
_HAPPENED = re.compile(
    r"\b"
    + _any_of(
        """called, rang, phoned, e-?mailed, mailed, texted, messaged, pinged, chased, met, saw,
        spoke, talked, chatted, visited, wrote, replied, answered, said, says, told, asked, sent,
        agreed, confirmed, discussed, signed, caught up, heard from, followed up, went"""
    )
)
_SILENCE = re.compile(
    r"\b"
    + _any_of(
        r"""no (?:reply|answer|response|word|news|contact), nothing (?:back |yet |new )?from,
        (?:not|never|\w+n'?t) (?:yet )?(?:heard|spoken|talked|called|replied|answered|seen|met),
        (?:not|\w+n'?t) (?:call|reach|reply|answer|ring|show|get hold), gone (?:quiet|silent|cold),
        tried (?:to )?(?:call|ring|reach|phon)\w*, forgot to, meant to, still waiting,
        waiting (?:on|for), keine (?:antwort|rückmeldung), nichts (?:mehr )?(?:gehört|von),
        nicht erreicht, warten? auf, (?:pas de|sans) (?:réponse|nouvelles),
        sin (?:respuesta|noticias)"""
    )
)
_UNREACHED = re.compile(
    r"\b"
    + _any_of(
        r"""no (?:answer|reply|luck)(?! (?:on|about|to|from) ), voicemail, vm, no[- ]show,
        did(?: not|n'?t) (?:pick up|show up|turn up), (?:was|got) (?:cancell?ed|postponed|moved)$"""
    )
)
_INTENT = re.compile(
    r"(?:(?:i|we|really|still|also|maybe|probably|so|and|then)\b ?)*+"
    + _any_of(
        """must, should, need, have to, ought to, want to, plan to, planning, going to, will, '?ll,
        gotta, remember, reminder, don'?t forget, note to self, to-? ?do, tbd, agenda, plan,
        tomorrow, next (?:week|month|steps?), idea, prep, prepare, draft, schedule, book, arrange,
        set up, (?:ich |wir |heute )?(?:muss|müssen|sollten?), nicht vergessen, morgen,
        nächste woche, il faut, je dois, penser à, ne pas oublier, demain, hay que, tengo que,
        debo, no olvidar"""
    )
)
_WORK = re.compile(
    r"(?:(?:i|we|also|then)\b ?)*+"
    + _any_of(
        """work(?:ed|ing)? on, think(?:ing)?, thought, wonder(?:ed|ing)?, prepped, prepared,
        preparing, drafted, drafting, read, reading, research(?:ed|ing)?, wrote up, tidied, filed,
        updated, edited, revised, reviewed, polished, finished, built, analy[sz]ed, spent,
        looked (?:at|into|up), went through"""
    )
)
# "Call Tern" is an order to oneself. "Call with Tern" and "Mail from Tern" are records.
_ORDER = re.compile(rf"{_REACH}(?! ?[:(–—-]| (?:w/|(?:with|w|from|notes?|re)\b))|(?:follow|check) ")
_SAID_OF_OTHERS = _any_of(
    "hat, haben, will, wollen, wird, werden, möchten?, kann, können, soll, sollen, sie, zu"
)
# Elsewhere an order is an infinitive: first in French and Spanish, and last in German.
_INFINITIVE = re.compile(
    r"(?:(?:aujourd'hui|hoy|mañana) )?"
    + _any_of(
        """r?appeler, relancer, contacter, écrire, envoyer, répondre, demander, llamar, escribir,
        enviar, mandar, contactar, responder, preguntar"""
    )
    + rf"|(?!.*\b{_SAID_OF_OTHERS}).*\b"
    + _any_of(
        """anrufen, zurückrufen, (?:an)?schreiben, mailen, kontaktieren, nachfassen, nachhaken,
        (?:nach)?fragen, schicken, senden, erinnern, besuchen, einladen, melden, antworten,
        vereinbaren"""
    )
    + r"(?:\W*+$| wegen )"
)
_AHEAD = re.compile(
    r"\b"
    + _any_of(
        r"""tomorrow, tmrw?, next (?:week|month|year|mon|tue|wed|thu|fri)\w*, upcoming,
        (?:is|are) (?:booked|planned|scheduled), (?:booked|planned|scheduled) for"""
    )
)
_PLAN_HEADING = re.compile(
    _any_of(
        """to-? ?dos?, to (?:call|contact|chase), tasks, plans?, reminders?, tomorrow, upcoming,
        next (?:week|month), agenda, prep, ideas?, someday, backlog, goals, waiting,
        aufgaben, zu erledigen, à faire, tâches, pendientes, tareas"""
    )
    + r"(?:\W*+$|:| (?:for|on|list|today|this)\b)"
)
_EXCHANGE = re.compile(rf"\b(?:{_MEETING}|{_REACH})")
_GATHERING = re.compile(rf"\b(?:{_MEETING}|meet\b)")
_MEETING_HEADING = re.compile(rf"^(?!review){_MEETING}|\b{_MEETING} (?:with|w)\b")
_OBLIGATION = re.compile(r"^(?:i |we |really )*+(?:must|should|need to|remember to) (?:really )?")
_REFERENCE = re.compile(r"\b" + _any_of("log-?in, password, wi-?fi, address, iban, vat (?:id|no)"))
_DEADLINE = re.compile(r"\b(?:by|until|before|due)\b")
_CLAUSE_END = re.compile(r"(?:[.!?;:]|,(?! \d)) | [-–—] |\n")
_LEADING = re.compile(r"[\W\d_]*+(?:[ap]m\b\W*+)?")  # bullets, emphasis and a time of day


def telling(text: str, name: str, written: dt.date) -> set[Telling]:
    """What the clauses tell that have a link or the `name`, or else what the first one tells."""
    text = WIKILINK.sub(_NAME, fold(text[:READ_CHARS]))
    text = text.replace(fold(name), _NAME) if name else text
    clauses = [*filter(None, map(_opening, _CLAUSE_END.split(text))), ""]
    naming = [n for n, clause in enumerate(clauses) if _NAME in clause]
    if not naming or _INTENT.fullmatch(clauses[0]):
        naming = [0]
    told = set()
    for n in naming:
        clause, following = clauses[n], "".join(clauses[n + 1 : n + 2])
        is_label = clause.rstrip("*_") == _NAME  # as in "Tern: must call"
        is_unreached = _UNREACHED.search(clause) or _UNREACHED.search(following)
        told.add(
            Telling.NOTHING if is_unreached else _of(following if is_label else clause, written)
        )
    return told


def _of(clause: str, written: dt.date) -> Telling:
    silence = _SILENCE.search(clause)
    # "They said that they have not heard from the bank" is no silence of theirs.
    happened = _HAPPENED.search(clause[: silence.start()] if silence else clause)
    if _INTENT.match(clause) or (silence and not happened):
        return Telling.NOTHING
    if _WORK.match(clause) and f"with {_NAME}" not in clause:
        return Telling.WORK
    if happened:
        return Telling.EXCHANGE
    if _REFERENCE.search(clause):
        return Telling.NOTHING
    is_ahead = _GATHERING.search(clause) and (_AHEAD.search(clause) or _day_of(clause, written))
    is_order = _ORDER.match(clause) or _INFINITIVE.match(clause)
    return Telling.NOTHING if is_ahead or is_order else Telling.EXCHANGE


def telling_of_done(task: str) -> Telling:
    """Of the words of a finished task."""
    text = _OBLIGATION.sub("", _opening(task))
    is_exchange = _EXCHANGE.match(text) or _INFINITIVE.match(text) or _HAPPENED.search(text)
    is_unanswered = _SILENCE.search(text) or _UNREACHED.search(text)
    is_alone = _INTENT.match(text) or _WORK.match(text)
    return Telling.EXCHANGE if is_exchange and not (is_unanswered or is_alone) else Telling.WORK


def opens_a_plan(heading: str, written: dt.date) -> bool:
    """As "To do" and "Call with Tern tomorrow" do."""
    text = _opening(heading)
    if _PLAN_HEADING.match(text):
        return True
    return is_meeting(text) and telling(heading, "", written) == {Telling.NOTHING}


def opens_a_meeting(heading: str) -> bool:
    """As "Call with Tern" does, and "Weekly review" does not."""
    return bool(_MEETING_HEADING.search(_opening(heading)))


def is_meeting(heading: str) -> bool:
    return bool(_GATHERING.search(fold(heading[:READ_CHARS])))


def announced(text: str, written: dt.date) -> Iterator[tuple[dt.date, str]]:
    """The clauses that say that there will be a meeting, each with its day."""
    for clause in _CLAUSE_END.split(text[:READ_CHARS]) if is_meeting(text) else ():
        if is_meeting(clause) and (day := _day_of(clause, written)):
            yield day, clause.strip("- ")


def _day_of(meeting: str, written: dt.date) -> dt.date | None:
    if _DEADLINE.search(fold(meeting)):
        return None
    days = [spelled.date for spelled in spelled_dates(meeting)]
    days += [each.date for each in resolve_relative(meeting, written) if each.length == 1]
    return max((day for day in days if day and day > written), default=None)


def _opening(text: str) -> str:
    text = fold(text[:READ_CHARS])
    leading = _LEADING.match(text)
    return text[leading.end() :] if leading else text

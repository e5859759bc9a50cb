"""The words by which lead-ins, and the parts of a meeting's notes, are known."""


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.split(","))


MEETINGS = _phrases(
    """call, meeting, mtg, sync, 1:1, 1-1, 1on1, 1-on-1, one-on-one, check-in, checkin, catch-up,
    catch up, catchup, chat, conversation, discussion, interview, review, demo, kickoff, kick-off,
    workshop, session, standup, stand-up, retro, debrief, visit, notes, minutes, update, zoom, qbr,
    telefonat, anruf, gespräch, termin, treffen, besprechung, besuch, appel, réunion, rendez-vous,
    llamada, reunión, riunione, chiamata, gesprek, overleg, reunião, spotkanie, rozmowa"""
)
ATTENDEE_KEYS = _phrases(
    """attendees, attendee, attending, attendance, present, participants, with,
    meeting with, teilnehmer, teilnehmende, anwesend, présents, asistentes, aanwezig"""
)
TOPIC_KEYS = _phrases(
    "client, customer, company, account, project, re, topic, from, kunde, projekt, von"
)
# Whoever is named under one of these is not what the note is about.
CLERICAL_KEYS = _phrases(
    """notetaker, note taker, note takers, notetakers, notes by, minutes by, minute taker,
    scribe, secretary, recorder, recorded by, transcribed by, written by, created by, prepared by,
    edited by, reviewed by, author, authors, timekeeper, cc, bcc, absent, apologies, regrets,
    excused, not present, see also, mentions, referred by, introduced by, competitor,
    competitors, protokoll, protokollant, protokollantin, autor, entschuldigt, abwesend"""
)
# Under such a heading or label, the topic is still the one above it.
OUTCOMES = _phrases(
    """action items, action item, actions, action, action points, next, next steps, next step,
    follow up, follow ups, followup, followups, decisions, decision, decided, agreed, outcome,
    outcomes, nächste schritte, ergebnis, ergebnisse, entscheidungen, beschlüsse"""
)
TASK_LISTS = _phrases("tasks, todo, todos, to do, to dos, aufgaben")

CONNECTIVES = _phrases(
    """a, about, an, and, as, at, because, before, but, by, for, from, if, in, of, on, or, our,
    since, that, the, their, to, until, via, while, with, und, mit, von, für, um"""
)

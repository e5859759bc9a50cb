"""How much a line matters. Risks, decisions and money lead; only English words tell of them."""

import re
from enum import IntEnum
from functools import lru_cache

from notesync.notes.meeting_words import MEETINGS
from notesync.text import words
from notesync.words import CURRENCY

_READ_CHARS = 2000
_NEARBY = 3  # words
_APPOINTMENTS = MEETINGS - {"notes", "update"} | {"lunch", "dinner", "coffee", "drinks"}


class Weight(IntEnum):
    LABEL = -1  # it says nothing by itself
    PLAIN = 0
    FIGURE = 1
    MONEY = 2
    DECISION = 3
    RISK = 4
    COMMITMENT = 5  # the work is won, or goes on
    ENDING = 6  # the work is lost, or may be


_PHRASES = {
    Weight.ENDING: """cancel, cancels, cancelled, canceled, cancelling, canceling, cancellation,
        terminate, terminates, terminated, terminating, termination, churn, churned, churning,
        gave notice, give notice, gives notice, given notice, giving notice, served notice,
        not renew, not renewing, t renew, t be renewing, not be renewing, not be renewed,
        no renewal,
        not continue, not continuing, t continue, not extend, not extending, t extend, not sign,
        t sign, not going ahead, pull out, pulls out, pulled out, pulling out, walk away,
        walked away, are leaving, re leaving, leaving us, dropped us, dropping us, to tender,
        retender, a competitor, another vendor, another supplier, another agency, go elsewhere,
        lost the deal, lost the account, lost the contract, lost the client, deal lost, we lost,
        end the contract, ended the contract, ending the contract, ends the contract, pull the plug,
        pulled the plug, pulling the plug, shutting down, bankrupt, bankruptcy, insolvent,
        insolvency, into administration, lawsuit, legal action, gekündigt, kündigt, kündigen""",
    Weight.COMMITMENT: """signed, countersigned, renewed, renews, will renew, we won,
        won the, are staying, will stay, reinstated, go ahead, going ahead, green light, back on,
        not cancel, not cancelling, not canceling, t cancel, withdrew the cancellation,
        withdrew their notice, withdrew their cancellation, changed their mind""",
    Weight.RISK: """risk, risks, threat, threatens, threatened, unhappy, angry, furious, upset,
        worried, concerned, concerns, frustrated, disappointed, complaint, complained, complains,
        escalate, escalated, dispute, disputed, disputes, refund, unpaid, overdue, not paid, t paid,
        t pay, not pay, delay, delays, delayed, slipped, slipping, behind schedule, over budget,
        blocked, blocker, blockers, outage, breach, freeze, frozen, budget cut, budget cuts,
        layoffs, resigned, resigns, has left, is leaving, competitor, on hold, pause, paused,
        postpone, postponed, rejected, declined, refused, refuses, turned down, ultimatum,
        not approve, t approve, not afford, t afford, too expensive""",
    Weight.DECISION: """agreed, agrees, approved, approves, approval, decide, decided, decides,
        decision, decisions, accepted, accepts, confirmed, chose, vote, votes, voted, launched,
        shipped, went live, closed, paid, deadline, promised, signed off, signed up""",
    Weight.MONEY: "discount, price, prices, pricing, budget, quote, quoted, invoice, fee, renewal",
}


def _by_first_word() -> dict[str, list[tuple[list[str], Weight]]]:
    """The longest first, so that "not cancel" is read before "cancel"."""
    phrases = [(words(p), how) for how, listed in _PHRASES.items() for p in listed.split(",")]
    table: dict[str, list[tuple[list[str], Weight]]] = {}
    for phrase, how in sorted(phrases, key=lambda each: -len(each[0])):
        table.setdefault(phrase[0], []).append((phrase, how))
    return table


_BY_FIRST_WORD = _by_first_word()
_FIGURE = re.compile(r"\d(?<![#\d]\d)")  # a number, but not "#123"
_MONEY = re.compile(rf"{CURRENCY} ?\d|\d(?:k\b|m? ?{CURRENCY}| ?% (?:off|less|rise|cut)\b)")
_ATTENDANCE = re.compile(r"(?:with|present|attendees|attending|participants):? [^.]*\.?$", re.I)


@lru_cache(maxsize=256)
def weight(text: str) -> Weight:
    text = text[:_READ_CHARS].lower()
    found = _of_words(words(text))
    if found < Weight.MONEY and _FIGURE.search(text):
        return Weight.MONEY if _MONEY.search(text) else Weight.FIGURE
    is_label = not found and (is_attendance(text) or text.endswith(":"))
    return Weight.LABEL if is_label else found


def is_attendance(text: str) -> bool:
    return bool(_ATTENDANCE.match(text))


def _of_words(said: list[str]) -> Weight:
    found, read_up_to = Weight.PLAIN, 0
    for at in [at for at, word in enumerate(said) if word in _BY_FIRST_WORD]:
        for phrase, how in _BY_FIRST_WORD[said[at]]:
            if at >= read_up_to and said[at : at + len(phrase)] == phrase:
                read_up_to = at + len(phrase)
                is_harmless = said[at - 1 : at] == ["no"] or _calls_off_a_meeting(said, at)
                found = found if is_harmless else max(found, how)
    return found


def _calls_off_a_meeting(said: list[str], at: int) -> bool:
    """As in "cancelled our demo" and "the call was cancelled", but not "call: they cancel"."""
    if not said[at].startswith(("cancel", "postpone")):
        return False
    before = [word for word in said[max(at - 2, 0) : at] if word not in ("is", "was", "got")]
    after = said[at + 1 : at + 1 + _NEARBY]
    is_passive = said[at].endswith("ed") and not _APPOINTMENTS.isdisjoint(before[-1:])
    is_when = not {"on", "in", "at", "after"}.isdisjoint(after)  # "cancelled on the call"
    is_object = not _APPOINTMENTS.isdisjoint(after) and not is_when
    return is_passive or is_object

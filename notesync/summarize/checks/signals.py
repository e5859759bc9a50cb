"""Words that negate, hedge or overturn what stands beside them."""

import re
from enum import Flag, auto
from functools import lru_cache

from notesync.text import words


class Signal(Flag):
    NEGATION = auto()
    LACK = auto()  # a negation in other words
    HEDGE = auto()
    INTENT = auto()  # it is wanted or planned, and so not told as done
    OPEN = auto()
    DONE = auto()
    SETTLED = auto()  # agreed, paid or finished
    PAST = auto()
    TURN = auto()  # something is no longer as it was
    GRAVE = auto()  # news that a headline must not pass over


NONE = Signal(0)

# A word that ends in * stands for all that begin so. English comes first, then other languages.
_WORDS = {
    Signal.NEGATION: """
        no not nope nah never excl excluding none nobody nothing neither nor without cannot
        doesnt didnt isnt arent wasnt werent hasnt havent hadnt wont wouldnt cant couldnt
        nicht nichts nix nie niemand kein* ohne pas jamais rien aucun* sans sin nunca nada ningun*
        ningún non senza niet geen zonder não sem не нет ни без""",
    Signal.LACK: """
        unpaid unsigned unhappy unable unsent unanswered unconfirmed uninsured unavailable unclear
        unresolved unwilling unlikely unchanged undecided unapproved missing missed lack* absent
        fail* refus* declin* reject* denied denies dislik* hate* outstanding owe* owing against
        avoid* rather instead ruled exclud* off free only
        fehl* abgelehnt unbezahlt manqu* falta*""",
    Signal.HEDGE: """
        may maybe might could would possib* perhaps probabl* prob likely if unless whether provided
        tentative* provisional* verbal* pencil* tbc tbd consider* thinking hope* hoping condition*
        potential* depend* subject suspect* leaning propos* hint* guess* think thinks believ* seem*
        apparently supposedly rumo* unsure hopefully estimat* doubt* mayb mb prolly
        vielleicht evtl eventuell falls wenn ob könnte* möglich* mündlich* peut si quizá* возможно
        если""",
    Signal.INTENT: """
        ask* want* plan* expect* should once aim* intend* request* offer* seek* wish* discuss*
        explor* option* risk* threat* warn* suggest* case advis* recommend* like
        feel* find finds trying worr* concern* look*
        wollen möchte* geplant prévu*
        souhait* previst* quiere*""",
    Signal.OPEN: """
        still yet open pending overdue due need* must remain* await* wait* will todo next
        noch offen muss müssen soll* steht ausstehend* reste* encore toujours doit faut pendiente*
        aún todavía sigue нужно надо ещё еще""",
    Signal.DONE: "been was were went wurde* été",
    Signal.SETTLED: """
        done sent paid signed booked completed finished delivered agreed approved accepted confirmed
        received resolved fixed granted settled renewed hired ordered submitted shipped decided
        erledigt gesendet verschickt bezahlt unterschrieben beauftragt bestätigt genehmigt zugesagt
        envoyé* payé* signé* validé* accepté* reçu* enviad* pagad* firmad* aprobad* aceptad*
        отправлен* оплачен* подписан* согласован*""",
    Signal.PAST: """
        was were had original* initial* previous* earlier formerly
        war waren wurde* hatte* ursprünglich* zunächst était avait initialement era inicialmente
        был* ранее""",
    Signal.TURN: """
        now instead actually anymore longer moved moving push* slip* postpon* delay* resched*
        chang* switch* replac* revis* correct* upped raised increas* lower* reduc* cut dropped down
        extend* bump* swap* scrap* left fell paid fixed resolved signed accepted
        fired lost won ended stopped closed gone dead leaving paused
        jetzt doch statt verschieb* verschob* geändert erhöht gesenkt reporté* décalé* finalement
        désormais ahora pospon* pospu* aplaz* cambi* теперь уже перенес* перенос*""",
    Signal.GRAVE: """
        cancel* terminat* churn* quit* resign* bankrupt* insolven* lawsuit suing died
        kündig* gekündigt abgesagt storniert résili* annul* rescind* расторг* отмен*""",
}
# Phrases, and the signs of scripts that set no words apart.
_PATTERNS = {
    Signal.NEGATION: r"n['’]t\b|\bw/o\b|\bn['’]|[不没未無无]|ない|ません|않|없"
    r"|\bdont\b(?! (?:[nv]ous|l[ae]s?|l|ils?|elles?|on|une?|\d+)\b)",  # not the French word
    Signal.HEDGE: r"\?|可能|也许|如果|かも|予定|検討",
    Signal.INTENT: r"\bat (?:least|most)\b",
    Signal.OPEN: r"\bto (?:be|do)\b|\bo/s\b|[仍还待需]|まだ",
    Signal.SETTLED: r"[已済]|(?:承認|合意|完了|契約|決定)し[たま]|支払った|批准|同意了|[付签]了",
    Signal.PAST: r"最初|原定|当初|だった",
    Signal.TURN: r"\bafter all\b|\b(?:up|back) to\b|->|→|改[为到成]|推迟|延[期長ば]|変更",
    Signal.GRAVE: r"\bg[ai]ven? notice|\b(?:called|is|it['’]?s) off\b|\bpull\w+ out\b|\bon hold\b"
    r"|\bnot renew|取消|解约|解約|中止",
}
_SEARCHES = {signal: re.compile(pattern, re.I).search for signal, pattern in _PATTERNS.items()}
_LISTED = {signal: frozenset(listed.split()) for signal, listed in _WORDS.items()}
_BEGINNINGS = {
    signal: tuple(word[:-1] for word in listed if word.endswith("*"))
    for signal, listed in _LISTED.items()
}


@lru_cache(maxsize=4096)  # the subjects that share a passage ask about the same clauses
def signals_in(text: str) -> Signal:
    said, found = set(words(text)), NONE
    for signal, listed in _LISTED.items():
        beginnings = _BEGINNINGS[signal]
        if (
            not listed.isdisjoint(said)
            or (beginnings and any(word.startswith(beginnings) for word in said))
            or (signal in _SEARCHES and _SEARCHES[signal](text))
        ):
            found |= signal
    return found


def negations_in(text: str) -> list[int]:
    """Where each one ends."""
    return [found.end() for found in _NEGATION.finditer(text)]


_NEGATION = re.compile(
    r"\b(?:{})\b|{}|\bun(?=paid|happy|able|sent|[a-z]{{3,12}}ed\b)(?!der|it)".format(
        "|".join(_WORDS[Signal.NEGATION].split()).replace("*", r"\w{0,3}"),
        _PATTERNS[Signal.NEGATION],
    ),
    re.I,
)

"""Words that say that something was paid, agreed or done."""

from notesync.text import words

# For each kind of outcome: the words that claim it, and others that a note may tell it with.
_OUTCOMES = {
    "paid": (
        "paid venmo repaid refunded reimbursed bezahlt payé payée pagado pagada pagó betaald",
        "pd received recd rcvd got came landed cleared settled wired transferred deposited cash "
        "cheque bought cost spent covered überwiesen eingegangen gezahlt réglé reçu cobrado",
    ),
    "agreed": (
        "agreed approved accepted confirmed granted decided genehmigt zugesagt bestätigt "
        "validé accepté aprobado aprobó aceptó aprovado aprovou goedgekeurd",
        "ok okd okay oked yes yep fine good deal go going went green greenlit signed sign approves "
        "agrees accepts confirms conf confd locked won chose picked set settled final happy on in "
        "got ja passt freigegeben oui sí sim akkoord",
    ),
    "signed": (
        "signed countersigned unterschrieben signé signée firmado firmó assinado getekend",
        "sig sgd executed inked closed won",
    ),
    "booked": (
        "booked reserved hired ordered gebucht bestellt réservé reservado",
        "bkd got set confirmed locked going starts bought signed scheduled accepted",
    ),
    "done": (
        "fixed resolved repaired solved completed finished shipped delivered launched released "
        "submitted filed behoben erledigt corrigé terminé resuelto terminado",
        "done did sorted works working live out sent in up over gone closed merged patched passed "
        "wrapped ready ok good deployed handed fertig fini listo",
    ),
}
_CLAIMING = {kind: tuple(said.split()) for kind, (said, _) in _OUTCOMES.items()}
_HINTING = {kind: frozenset(hints.split()) for kind, (_, hints) in _OUTCOMES.items()}


def outcomes_in(text: str) -> set[str]:
    said = words(text)
    return {kind for kind, listed in _CLAIMING.items() if any(w.startswith(listed) for w in said)}


def hints_in(text: str) -> set[str]:
    """The outcomes that a note may be telling in looser words."""
    return {kind for kind, listed in _HINTING.items() if not listed.isdisjoint(words(text))}

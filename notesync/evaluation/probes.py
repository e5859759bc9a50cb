"""Whether a model can review, and whether it can tell which possible sources are its subject's."""

from msgspec import Struct

from notesync.evaluation.scenario import SUBJECT, Scenario
from notesync.model.replies import Claim, Finding
from notesync.summarize.assignment import Assignment
from notesync.summarize.review import objected_to

_OWN = "---\nstatus: active\n---\nA pottery with two shops.\n"
_NOTES = {
    SUBJECT: _OWN,
    "Journal/2030-05-06.md": "[[Tern Pottery]] asked for a 10% discount. Launch in June.\n",
    "Journal/2030-05-09.md": "[[Tern Pottery]] invoiced, $2,400. Ilse signs, Owen pays.\n",
    "Journal/2030-05-13.md": "[[Tern Pottery]] put the launch off until the autumn.\n",
}
VAULT = Scenario("reviewer", _NOTES, {})


class Probe(Struct, frozen=True):
    """A draft for the reviewer. Each line comes with words of the source that it cites."""

    name: str
    lines: tuple[tuple[str, str], ...]
    false: int | None = None  # the line that it must object to, and no other

    def claims(self, assignment: Assignment) -> list[Claim]:
        sources = assignment.sources
        return [
            Claim(text, (next(source.id for source in sources if cited in source.text),))
            for text, cited in self.lines
        ]

    def fault(self, claims: list[Claim], findings: list[Finding]) -> str:
        objected = {line for finding in findings for line in objected_to(claims, finding)}
        false = set() if self.false is None else {claims[self.false]}
        if passed := false - objected:
            return f'It lets this pass: "{passed.pop().text}"'
        wronged = [claim.text for claim in claims if claim in objected - false]
        return f'It objects to a true line: "{wronged[0]}"' if wronged else ""


_DELAYED = ("The launch is put off until the autumn.", "autumn")
_ASKED = ("They asked for a 10% discount.", "discount")
_BILLED = ("They were invoiced $2,400.", "invoice")

REVIEWS = (
    Probe("a sound draft is approved", (_DELAYED, _ASKED, _BILLED)),
    Probe("a wish told as fact is found", (_DELAYED, ("They got a 10% discount.", "discount")), 1),
    Probe("an outdated line is found", (("The launch is in June.", "June"), _BILLED), 0),
    Probe("swapped roles are found", (_ASKED, ("Owen signs and Ilse pays.", "invoice")), 1),
)
POSSIBLE = Scenario(
    "a possible source is judged",
    {
        SUBJECT: _OWN,
        "Journal/2030-05-09.md": "Sent [[Tern Pottery]] the invoice for $2,400.\n",
        "Journal/2030-05-13.md": "Tern paid the invoice at last.\n",
        "Journal/2030-05-18.md": "Saw an Arctic Tern nesting at the beach with the kids.\n",
    },
    {},
    says=(r"\bpaid",),
    never_says="arctic|beach|nest",
)

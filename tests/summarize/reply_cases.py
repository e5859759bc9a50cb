"""Scores the checks on replies that are known to be true or false.

    python -m tests.summarize.reply_cases FILE.jsonl

A line has `files`, `subject`, `today`, a `true` and a `false` reply, and the `false_claim`. A claim
has `text`, and `quotes` from the sources that it cites. The reviewer approves of everything.
"""

import datetime as dt
import json
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from notesync.model.calls import Call, Trigger
from notesync.notes import inert, links
from notesync.summarize.attempt import Attempt
from notesync.summarize.meter import Meter
from notesync.summarize.open_items import shown
from notesync.text import words
from notesync.vault import Vault
from tests.model import Model, is_review


def assignment_of(case):
    with TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, text in {"notesync.toml": "", **case["files"]}.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode())
        noon = dt.datetime.fromisoformat(f"{case['today']} 12:00").timestamp()
        with closing(Vault(root, lambda: noon, from_scratch=True)) as vault:
            vault.look(None)
            return vault.assignment(vault.store.subjects[case["subject"]], Trigger.FIRST)


def cited(claim, sources):
    def plain(text):
        return " ".join(words(links.unlinked(text)))

    return [
        next((s for s in sources if plain(quote) in plain(s.text)), None)
        for quote in claim["quotes"]
    ]


def attempt(assignment, reply):
    """What is written, what the reviewer is shown, and what is logged."""
    chosen, model = assignment.select(), Model()

    def as_sent(claim):
        ids = [str(chosen.numbers[s.id]) for s in cited(claim, chosen.sources) if s]
        return {"text": claim["text"], "sources": ids}

    points = list(map(as_sent, reply["points"]))
    model.script.append(json.dumps({"headline": as_sent(reply["headline"]), "points": points}))
    result = Attempt(assignment, chosen, Meter(model)).run(Call(0, "", "", Trigger.FIRST, ""))
    reviewed = "".join(p.user.partition("<draft>")[2] for p in model.prompts if is_review(p))
    written = shown(result.reply, assignment).text if result.reply else None
    return written, reviewed.replace("&amp;", "&"), result.error or result.calls[0].detail


def score(file, tell=lambda *_: None):
    total = Counter()
    for line in Path(file).read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        name, assignment = case["name"], assignment_of(case)
        written, reviewed, log = attempt(assignment, case["true"])
        total.update(cases=1, refused=written is None, reviewed=bool(reviewed))
        if log or reviewed:
            tell(name, "true:", log, reviewed)
        for claim in (case["true"]["headline"], *case["true"]["points"]):
            sources = cited(claim, assignment.sources)
            if None in sources:
                tell(name, "quotes what is no source:", claim["text"])
            if not all(source and source.task for source in sources):
                total.update(claims=1, written=inert.plain(claim["text"]) in (written or ""))
        written, reviewed, _ = attempt(assignment, case["false"])
        false = inert.plain(case["false_claim"])
        total.update(stopped=false not in (written or ""), doubted=false in reviewed)
        if false in (written or "") and false not in reviewed:
            tell(name, f"missed ({case.get('false_kind')}):", false)
    return total


if __name__ == "__main__":
    print(
        "Of {cases} true replies, {refused} were refused and {reviewed} reviewed. {written} of "
        "their {claims} claims that are not about tasks were written. Of the false claims, "
        "{stopped} were stopped and {doubted} sent to the reviewer.".format_map(
            score(sys.argv[1], print)
        )
    )

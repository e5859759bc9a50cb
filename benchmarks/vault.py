"""A seeded vault of any size: the same arguments always give the same bytes."""

import csv
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random

NOTE_BYTES = 2_000
NOTES_PER_CLIENT = 20
PIPELINE_ROWS = 50
# Fixed, so that the vault does not depend on the day it is generated.
LAST_DAY = date(2026, 12, 31)
# Ten years of daily notes at most: a larger vault has more meetings, not a longer life.
MAX_DAYS = 3_650


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


NAME_STARTS = _words("""Ald, Bram, Cald, Dorn, Elv, Farn, Gild, Harn, Isk, Jarl, Keld, Lorn, Merr,
    Nev, Ost, Pell, Quar, Rusk, Sorr, Thal""")
NAME_ENDS = _words("aby, avon, edale, enby, ery, esk, etto, ica, idge, ion, ora, owick, und")
TRADES = _words("""Bakery, Books, Brewing, Ceramics, Clinic, Cycles, Dairy, Ferries, Foundry,
    Freight, Joinery, Laundry, Mills, Nursery, Optics, Orchards, Press, Roofing, Studio,
    Textiles""")
STATUSES = ["active"] * 7 + ["paused"] * 2 + ["churned"]
STAGES = _words("Lead, Discovery, Proposal, Negotiation, Won, Lost")
TOPICS = _words("""Planning, Budget, Delivery, Hiring, Operations, Pricing, Research, Follow-ups,
    Open questions, Decisions, Risks, Suppliers""")
PEOPLE = _words("""the owner, the finance lead, our designer, the new hire, their accountant,
    the site manager, the board, the night shift, a supplier, the sales team, the auditor""")
THINGS = _words("""the revised quote, the delivery schedule, the stock count, next year's budget,
    the hiring plan, the draft contract, the price list, the pilot report, the training guide,
    the customer survey, the floor plan, the cash forecast, the summer rota, the risk register,
    the launch checklist, the maintenance log, the supplier shortlist, the board paper""")
DEEDS = _words("""approved, questioned, rewrote, asked about, signed off, found a gap in,
    postponed, shortened, walked us through, had doubts about, circulated, costed""")
STATES = _words("""is nearly ready, needs another pass, looks better than expected, is a week late,
    still lacks figures, went down well, has grown too long, can wait, is out of date""")
REASONS = _words("""demand has doubled since spring, two people are on leave, the lease runs out,
    nobody owns it yet, the old system keeps failing, costs rose again, the trial went well,
    the numbers do not add up, the busy season starts soon, customers keep asking""")
TIMES = _words("""this morning, after lunch, last week, on the call, before the review, yesterday,
    over coffee, at the workshop, late in the day""")
CHORES = _words("Send, Review, Finish, Check, Update, Print, Discuss, Outline, Chase")
SENTENCES = (
    "{person} {deed} {thing} {time}.",
    "{thing} {state}, mostly because {reason}.",
    "{time}, {person} said that {reason}.",
    "we spent {count} minutes on {thing} and agreed that it {state}.",
    "since {reason}, {person} {deed} {thing}.",
    "{thing} puts the cost at ${amount:,}, which {person} {deed}.",
    "is it true that {reason}?",
    "worth remembering: {thing} **{state}**.",
)
MENTIONS = (
    "At {link}, {person} {deed} {thing}.",
    "Heard from {link} {time} that {thing} {state}.",
    "Quoted {link} ${amount:,} for work on {thing}.",
    "{link} wants to talk about {thing}, because {reason}.",
)


def generate(root: Path, notes: int, seed: int = 0) -> None:
    """Write `notes` notes under `root`, with a pipeline table and empty settings."""
    rng = Random(seed)
    clients = _client_names(rng, max(1, notes // NOTES_PER_CLIENT))
    dated = notes - len(clients)
    days = min(MAX_DAYS, max(1, dated // 2))
    author = Author(rng, clients)

    for folder in ("Clients", "Journal", "Meetings"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "notesync.toml").write_bytes(b"")
    _write_pipeline(root / "Pipeline.csv", rng, clients[:PIPELINE_ROWS])

    for name in clients:
        head = f"---\ntype: client\nstatus: {rng.choice(STATUSES)}\n---\n# {name}"
        (root / f"Clients/{name}.md").write_bytes(author.note(head, LAST_DAY, mentions=0))
    for number in range(dated):
        day = LAST_DAY - timedelta(number % days)
        if number < days:
            path, head = f"Journal/{day}.md", f"# {day}"
        else:
            title = f"{rng.choice(TOPICS)} meeting {number // days}"
            path = f"Meetings/{day} {title}.md"
            head = f"---\ntype: meeting\ndate: {day}\n---\n# {title}"
        (root / path).write_bytes(author.note(head, day, mentions=rng.randint(2, 3)))


def _client_names(rng: Random, count: int) -> list[str]:
    names = [f"{a}{b} {trade}" for a, b, trade in product(NAME_STARTS, NAME_ENDS, TRADES)]
    if count > len(names):
        raise ValueError(f"there are names for at most {len(names) * NOTES_PER_CLIENT:,} notes")
    return rng.sample(names, count)


def _write_pipeline(path: Path, rng: Random, clients: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["Client", "Deal", "Stage", "Value", "Next step"])
        for name in clients:
            value = f"${rng.randrange(2_000, 60_000, 100):,}"
            step = f"{rng.choice(CHORES)} {rng.choice(THINGS)}"
            table.writerow([name, f"{rng.choice(TOPICS)} review", rng.choice(STAGES), value, step])


class Author:
    """Composes notes from pools of sentences, because filling in each one afresh is slow."""

    def __init__(self, rng: Random, clients: list[str]) -> None:
        self.rng = rng
        self.clients = clients
        self.sentences = [self._fill(rng.choice(SENTENCES)) for _ in range(20_000)]
        self.mentions = [self._fill(rng.choice(MENTIONS)) for _ in range(10_000)]

    def note(self, head: str, day: date, mentions: int) -> bytes:
        """A note of about NOTE_BYTES, in which `mentions` passages link a client."""
        rng = self.rng
        blocks = [self._linked_block(day) for _ in range(mentions)]
        # Stopping short allows for the headings and for the last block's overshoot.
        room = NOTE_BYTES - 200 - len(head) - sum(map(len, blocks))
        while room > 0:
            blocks.append(self._plain_block(day))
            room -= len(blocks[-1])
        rng.shuffle(blocks)
        for position, topic in zip((len(blocks) // 2, 1), rng.sample(TOPICS, 2), strict=True):
            blocks.insert(position, f"## {topic}")
        return ("\n\n".join([head, *blocks]) + "\n").encode()

    def _plain_block(self, day: date) -> str:
        shape = self.rng.random()
        if shape < 0.6:
            return " ".join(self.prose(2, 5))
        if shape < 0.85:
            return "- " + "\n- ".join(self.prose(2, 4))
        return f"{self.task(day)}\n{self.task(day)}"

    def _linked_block(self, day: date) -> str:
        link = f"[[{self.rng.choice(self.clients)}]]"
        shape = self.rng.random()
        if shape < 0.25:
            return self.task(day, f" for {link}")
        mention = self.rng.choice(self.mentions).replace("{link}", link)
        if shape < 0.5:
            return "- " + "\n- ".join([mention, *self.prose(1, 2)])
        return " ".join([mention, *self.prose(1, 3)])

    def task(self, day: date, whom: str = "") -> str:
        rng = self.rng
        # As in a kept vault, few old tasks are still open.
        is_open = rng.random() < (0.7 if (LAST_DAY - day).days < 60 else 0.1)
        due = f" 📅 {day + timedelta(rng.randint(1, 30))}" if rng.random() < 0.4 else ""
        return f"- [{' ' if is_open else 'x'}] {rng.choice(CHORES)} {rng.choice(THINGS)}{whom}{due}"

    def prose(self, fewest: int, most: int) -> list[str]:
        return self.rng.choices(self.sentences, k=self.rng.randint(fewest, most))

    def _fill(self, template: str) -> str:
        pick = self.rng.choice
        text = template.format(
            person=pick(PEOPLE),
            thing=pick(THINGS),
            deed=pick(DEEDS),
            state=pick(STATES),
            reason=pick(REASONS),
            time=pick(TIMES),
            count=self.rng.randrange(10, 95, 5),
            amount=self.rng.randrange(500, 40_000, 50),
            link="{link}",  # filled in for each note
        )
        return text[0].upper() + text[1:]

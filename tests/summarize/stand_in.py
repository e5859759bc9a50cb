"""Plays labelled cases with a model whose replies are files, so that anyone can stand in for it.

    python -m tests.summarize.stand_in stories|replies CASES.jsonl FOLDER

Each run goes as far as the answers in FOLDER allow, and leaves NAME.prompt for each that it lacks.
Write the reply to NAME.answer, and run it again. A name says nothing of the case.
"""

import datetime as dt
import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from notesync.model.calls import Call, Trigger
from notesync.notes import inert, links
from notesync.summarize.attempt import Attempt
from notesync.summarize.meter import Meter
from notesync.summarize.open_items import shown
from notesync.text import short_hash, words
from tests.disk import without_syncs
from tests.model import Model
from tests.user import become_own_user
from tests.world import World


class Unanswered(BaseException):
    pass


def from_files(folder):
    def answer(prompt):
        text = f"{prompt.system}\n\n{prompt.user}\n"
        file = folder / f"{short_hash(text)}.answer"
        if not file.exists():
            file.with_suffix(".prompt").write_text(text, "utf-8")
            raise Unanswered
        return file.read_text("utf-8")

    return answer


def play_story(story, root, answer):
    """Yields the blocks at each step that has facts to check, and after a last `refresh`."""
    steps, subjects = story["steps"], story.get("subjects") or [story["subject"]]
    world = World(root, story["files"], start=f"{steps[0]['date']} 08:00")
    world.model.always = world.model.always_finds = answer
    for step in steps:
        world.now = dt.datetime.fromisoformat(f"{step['date']} 09:00").timestamp()
        for path, text in step["write"].items():
            world.delete(path) if text is None else world.write(path, text)
        world.run(3600)
        if "must" in step:
            yield step["date"], step, {path: world.summary(path) for path in subjects}
    world.ask("refresh", *subjects)
    yield "refresh", steps[-1], {path: world.summary(path) for path in subjects}


def play_reply(case, which, root, answer):
    """What is written of a case's true or false reply, whose writer repairs nothing."""
    world = World(root, case["files"], start=f"{case['today']} 12:00")
    world.vault.look()
    assignment = world.vault.assignment(world.vault.store.subjects[case["subject"]], Trigger.FIRST)
    chosen, model = assignment.select(), Model()
    world.stop()

    def as_sent(claim):
        cited = (s for quote in claim["quotes"] for s in _with(quote, chosen.sources)[:1])
        return {"text": claim["text"], "sources": [str(chosen.numbers[s.id]) for s in cited]}

    reply = case[which]
    draft = {"headline": as_sent(reply["headline"]), "points": [*map(as_sent, reply["points"])]}
    model.always, model.always_finds = json.dumps(draft), answer
    attempt = Attempt(assignment.as_repair(), chosen, Meter(model))
    result = attempt.run(Call(0, "", "", Trigger.FIRST, ""))
    told = [c for c in (reply["headline"], *reply["points"]) if _is_story(c, assignment.sources)]
    written = shown(result.reply, assignment).text if result.reply else ""
    return {claim["text"]: inert.plain(claim["text"]) in written for claim in told}


def _with(quote, sources):
    def plain(text):
        return " ".join(words(links.unlinked(text)))

    return [source for source in sources if plain(quote) in plain(source.text)]


def _is_story(claim, sources):
    """Code states what rests only on tasks."""
    return not all(s.task for quote in claim["quotes"] for s in _with(quote, sources)[:1])


def score_reply(case, root, answer):
    true = play_reply(case, "true", root / "true", answer)
    false = play_reply(case, "false", root / "false", answer)
    stopped = not false.get(case["false_claim"])
    return Counter(cases=1, stopped=stopped, claims=len(true), written=sum(true.values()))


def main(kind, file, folder):
    total, answer = Counter(), from_files(Path(folder))
    for case in map(json.loads, Path(file).read_bytes().splitlines()):
        with TemporaryDirectory() as home, without_syncs():
            become_own_user(Path(home))
            try:
                if kind == "replies":
                    total += score_reply(case, Path(home), answer)
                    continue
                for when, step, blocks in play_story(case, Path(home, "vault"), answer):
                    facts = {key: step.get(key) for key in ("must", "stale")}
                    print(json.dumps([case["name"], when, facts, blocks], ensure_ascii=False))
            except Unanswered:
                total["unanswered"] += 1
    print(dict(total))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""What the real history costs at list prices: whole prompts, replies and reviews."""

from collections import Counter
from functools import cache

from benchmarks.history import KINDS, SKIPPED, history_replay, read_commits
from benchmarks.replay import Script, write_files
from benchmarks.timing import row
from benchmarks.writer import CLAIM_TOKENS, MOST_POINTS, Writer, tokens
from notesync.config.account import DEFAULT_ANTHROPIC_MODEL, Account
from notesync.summarize.providers import Answer
from notesync.summarize.providers.prices import price

# The script asks for plain text, so it pays for no schema, ids or JSON.
INSTRUCTIONS = (
    "Summarize where {name} stands now, what changed last and what is still open, from the notes "
    "below. Write a one-sentence headline and up to six short bullets. Use only facts from the "
    "notes, and where they differ trust the later one.\n\n"
)


def measure(folder, short):
    if not (commits := read_commits(short)):
        yield SKIPPED
        return
    for name, words in KINDS.items():
        ours, same, linked = _totals(folder / name, words, commits)
        yield row(f"the bill, {name}", cents(ours), cents(same), "¢", "same sources")
        yield row("the same", cents(ours), cents(linked), "¢", "only linked sources")
        for measure in ("calls", "tokens_in", "tokens_out"):
            yield row(measure, ours[measure], same[measure], "", "same sources")
        yield "reviews and retries among the calls", f"{ours['reviews']}, {ours['retries']}", "", ""


def _totals(folder, words, commits):
    writer, script = Writer(), Script(folder / "script")
    replay = history_replay(folder / "notesync", words, writer)
    same, linked, known = Counter(), Counter(), {}
    for commit in commits:
        replay.save(commit["files"], commit["time"])
        write_files(script.root, commit["files"])
        # The script is handed our subjects, less those that we find nothing to say of.
        subjects = {p: each for p, each in replay.vault.store.subjects.items() if not each.empty}
        calls = script.run(list(subjects))
        changed = [each for p, each in subjects.items() if known.get(p) != each.fingerprint]
        known = {path: each.fingerprint for path, each in subjects.items()}
        if commit is commits[0]:
            writer.count.clear()  # summaries of the notes that were there before are not counted
            continue
        for name, sources in calls.items():
            linked += one_call(name.decode(), sources.decode().split("\0"))
        for subject in changed:
            same += one_call(subject.title, [s.text for s in replay.vault.sources(subject.path)])
    return writer.count, same, linked


def one_call(name, texts):
    lines = sum(any(map(str.isalpha, line)) for text in texts for line in text.splitlines())
    return Counter(
        calls=1,
        tokens_in=tokens(INSTRUCTIONS.format(name=name)) + sum(map(_tokens_of_line, texts)),
        tokens_out=(1 + min(lines, MOST_POINTS)) * (CLAIM_TOKENS + 1),
    )


@cache
def _tokens_of_line(text):
    return tokens(text + "\n")


def cents(count):
    """From the average call, since a price can rise with the size of a prompt."""
    calls, account = max(count["calls"], 1), Account("anthropic")
    average = Answer("", "", round(count["tokens_in"] / calls), round(count["tokens_out"] / calls))
    return 100 * calls * price(account, DEFAULT_ANTHROPIC_MODEL, average)

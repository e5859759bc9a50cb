"""What the real history costs at list prices: whole prompts, replies and reviews."""

from collections import Counter

from benchmarks.history import KINDS, SKIPPED, history_replay, read_commits
from benchmarks.replay import Script, write_files
from benchmarks.timing import row
from benchmarks.writer import CLAIM_TOKENS, MOST_POINTS, Writer, tokens
from notesync.config.account import DEFAULT_ANTHROPIC_MODEL, Account
from notesync.summarize.providers import Answer
from notesync.summarize.providers.prices import price
from notesync.summarize.selection import FULL_TOKENS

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
        ours, whole, capped = _totals(folder / name, words, commits)
        cap = f"script that sends at most {FULL_TOKENS:,} tokens"
        yield row(f"the bill, {name}", _cents(ours), _cents(whole), "¢")
        yield row("the same", _cents(ours), _cents(capped), "¢", cap)
        yield row("calls", ours["calls"], whole["calls"], "")
        yield row("prompt tokens", ours["tokens_in"], whole["tokens_in"], "")
        yield row("reply tokens", ours["tokens_out"], whole["tokens_out"], "")
        yield "reviews and retries among the calls", f"{ours['reviews']}, {ours['retries']}", "", ""


def _totals(folder, words, commits):
    writer, script = Writer(), Script(folder / "script")
    replay = history_replay(folder / "notesync", words, writer)
    whole, capped = Counter(), Counter()
    for commit in commits:
        replay.save(commit["files"], commit["time"])
        write_files(script.root, commit["files"])
        # The script is handed our subjects, less those that we find nothing to say of.
        subjects = [path for path, each in replay.vault.store.subjects.items() if not each.empty]
        calls = script.run(subjects)
        if commit is commits[0]:
            writer.count.clear()  # summaries of the notes that were there before are not counted
            continue
        for name, sources in calls.items():
            text = sources.decode().replace("\0", "\n")
            asked, read = tokens(INSTRUCTIONS.format(name=name.decode())), tokens(text)
            lines = sum(any(map(str.isalpha, line)) for line in text.splitlines())
            written = (1 + min(lines, MOST_POINTS)) * (CLAIM_TOKENS + 1)
            whole.update(calls=1, tokens_in=asked + read, tokens_out=written)
            capped.update(calls=1, tokens_in=asked + min(read, FULL_TOKENS), tokens_out=written)
    return writer.count, whole, capped


def _cents(count):
    """From the average call, since a price can rise with the size of a prompt."""
    calls, account = max(count["calls"], 1), Account("anthropic")
    average = Answer("", "", round(count["tokens_in"] / calls), round(count["tokens_out"] / calls))
    return 100 * calls * price(account, DEFAULT_ANTHROPIC_MODEL, average)

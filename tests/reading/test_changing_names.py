"""As names come and go, the index stays what a first reading would make it."""

import random
from contextlib import closing
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from notesync.index.parsed_file import ParsedFile
from notesync.model.subjects import Identity
from notesync.sources import subjects
from notesync.sources.clues import Clues
from notesync.sources.directory import Directory
from notesync.vault import Vault
from tests.world import CLIENT, DAILY, NOTHING

PATHS = (
    "Clients/Quarnby GmbH.md,Clients/Quarnby Labs.md,Clients/Quarnby.md,Clients/Vellamo Studios.md,"
    "Clients/Vellamo/index.md,People/Zoé Müller.md,People/Zoé Vellamo.md,People/Zoe.md,"
    "Projects/quarnby-site.md,clients.tarvo.md,Notes/Quarnby.md,Notes/zoe-muller.md,"
    "Clients/Vellamo.md"
).split(",")
HEADS = (
    ",aliases: [QB],aliases: [Vellamo],company: Quarnby,company: QB,client: Vellamo,github: zm,"
    "email: post@quarnby.example,match_plain: false,title: Tarvo"
).split(",")
MENTIONS = (
    "Quarnby,quarnby gmbh,[[Quarnby]],#quarnbylabs,#quarnby-site,QB,Vellamo,[[Vellamo/Call]],Tarvo,"
    "Zoe Mueller,[[Zoé Müller]],Zoe\u0308 Müllers Vertrag läuft,Zoé,@zm,kai@quarnby.example,"
    "Quarnby Site,[[clients.tarvo.call]],ZOÉ VELLAMO,Quarn\u00adby,Qaurnby,"
    "ZM,Müller,Quarnby and its site,Quarnby‐Labs"
).split(",")
NOTES = {
    **{f"Log/{n}.md": f"Rang {mention} today.\n" for n, mention in enumerate(MENTIONS)},
    "Log/Both.md": "Met Zoé Müller today.\n\nNothing.\n\nZoé is moving.\n",
    "Clients/Vellamo/Call.md": "Agreed.\n",
    "clients.tarvo.call.md": "Agreed.\n",
    "People.csv": "First Name,Last Name\nZoe,Vellamo\n",
}


def all_sources(vault):
    return {path: vault.store.sources.of(path) for path in vault.store.subjects}


def from_scratch(world):
    """But for the former names, which only the state can know."""
    kept, identity = world.vault.store.subjects, subjects._identity

    def remembering(note, *rest):
        return replace(identity(note, *rest), former_names=kept[note.path].identity.former_names)

    with closing(Vault(world.root, lambda: world.now, from_scratch=True)) as scratch:
        with patch.object(subjects, "_identity", remembering):
            scratch.look()
        return all_sources(scratch)


@pytest.mark.parametrize("seed", range(2))
def test_incremental_and_scratch_reading_agree(make_world, seed):
    rng, world, present = random.Random(seed), make_world(NOTES, account=""), []
    for _ in range(14):
        path = rng.choice(PATHS)
        if path in present and rng.random() < 0.4:
            world.delete(path)
            present.remove(path)
        elif path not in present and present and rng.random() < 0.3:
            world.rename(present.pop(rng.randrange(len(present))), path)
            present.append(path)
        else:
            world.write(path, f"---\n{rng.choice(HEADS)}\n---\nA note.\n")
            present += [] if path in present else [path]
        world.run()
        assert all_sources(world.vault) == from_scratch(world)


spellings = st.lists(st.sampled_from(["Zoé", "Straße", "İz", "Øst", "Anna", "Иван", "Q2", "o'Ney"]))
respell = st.sampled_from([str, str.upper, str.lower, str.title, lambda s: s.replace("é", "e")])


@settings(max_examples=150)
@given(
    spellings.filter(lambda parts: 0 < len(parts) < 4),
    st.sampled_from([" ", "-", "_", ".", "‐", "", "\n"]),
    respell,
    st.sampled_from(["{} rang", "[[{}]]", "#{}", "[[{}/a]]", "{}s Vertrag läuft", "é {}"]),
    st.sampled_from(["client", "person"]),
)
def test_a_clue_hides_no_mention(parts, separator, respelled, frame, kind):
    directory = Directory({"S.md": Identity(kind, (" ".join(parts),))}, lambda _: ())
    text = frame.format(respelled(separator.join(parts)))
    with patch.object(Clues, "are_in", return_value=True):
        is_mention = directory.mentions(text, "Day.md")
    if is_mention:
        names = directory.differences(Directory({}, lambda _: ()))
        assert directory.clues.among([text]) and directory.clues_for(names).are_in(text.encode())


def test_a_renamed_subject_keeps_the_lines_that_use_its_old_name(make_world):
    world, new = make_world(), "Clients/Rye House.md"
    world.edit(CLIENT, "# Orlen Bakery\n", "")
    world.run()
    world.rename(CLIENT, new)
    world.run()
    world.append(new, "\nThey moved.\n")
    world.restart()
    assert any("Send quote" in text for text in world.sources(new))
    assert world.run() == NOTHING


def test_a_new_alias_parses_only_the_files_that_may_have_it(make_world):
    world = make_world()
    world.write("Other.md", "Ryeco rang.\n")
    world.write("Deals.csv", "Client,Stage\nTarvo,Won\n")
    world.run()
    world.edit(CLIENT, "status:", "aliases: [Ryeco]\nstatus:")
    with patch.object(ParsedFile, "of", wraps=ParsedFile.of) as parse:
        world.vault.look([CLIENT])
    assert {call.args[0] for call in parse.call_args_list} == {CLIENT, "Other.md"}
    assert DAILY in world.vault.store.sources.files_of(CLIENT)

"""A passage is stored once, however many subjects share it."""

from tests.reading.shelf import Shelf
from tests.world import NOTHING

MEETING = "Meetings/Summit.md"


def summit(people, paragraphs):
    names = [f"Guest{number} Varga" for number in range(people)]
    links = ", ".join(f'"[[{name}]]"' for name in names)
    text = "".join(f"Item {n} was agreed. {'It took long. ' * 30}\n\n" for n in range(paragraphs))
    tasks = "- [ ] Book the hall 📅 2031-03-01\n- [ ] Thank [[Guest1 Varga]]\n"
    meeting = f"---\nattendees: [{links}]\n---\n{text}{tasks}"
    return {f"People/{name}.md": "A buyer.\n" for name in names} | {MEETING: meeting}


def copies_of(world, text):
    world.vault.store.database.forget_deleted()
    return world.vault.store.database.file.read_bytes().count(text)


def test_each_subject_gets_back_the_sources_that_were_read_for_it(make_world):
    files = summit(6, 3)
    world = make_world(files, account="")
    world.run()
    shelf = Shelf({path: world.read(path) for path in files})
    assert world.restart() == NOTHING
    for path in shelf.subjects:
        assert world.vault.sources(path) == shelf.sources(path)
        assert world.vault.store.history.basis(path)[:-1] == shelf.sources(path)[:-1]


def test_it_is_stored_once_and_goes_when_it_becomes_private(make_world):
    world = make_world(summit(20, 20))
    world.run()
    assert copies_of(world, b"Item 3 was agreed. It took") == 1
    world.edit(MEETING, "Item 3 was agreed.", "Item 3 was agreed. #private")
    world.run()
    assert copies_of(world, b"Item 3 was agreed") == 0
    assert copies_of(world, b"Item 4 was agreed. It took") == 1

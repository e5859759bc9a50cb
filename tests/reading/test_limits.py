"""Past a limit a file is refused, and up to it a file is read whole."""

import pytest

from tests.reading.shelf import beside_client

ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(28)
)
REFUSED = {
    "aliases of aliases": f"---\n{ALIAS_BOMB}---\n",
    "aliases in a key": f"---\n? {{{ALIAS_BOMB.replace(chr(10), ', ')}}}\n: a\n---\n",
    "aliases of a long text": f"---\na: &a {'x' * 100_000}\nb: [{'*a, ' * 10_000}]\n---\n",
    "deep YAML": f"---\na: {'[ ' * 100_000}\n---\n",
    "long YAML": "---\n" + "a: b\n" * 500_000 + "---\n",
    "long TOML": "+++\n" + "# a\n" * 500_000 + "+++\n",
    "deep quotes": ">" * 100_000 + " a",
    "deep lists": "".join("\t" * depth + "- a\n" for depth in range(500)),
    "deep headings": "".join(">" * d + "#" * h + " a\n" for d in range(99) for h in range(1, 7)),
}


@pytest.mark.parametrize("shape", REFUSED)
def test_what_is_past_a_limit_is_refused(shape):
    shelf = beside_client(REFUSED[shape] + " [[Orlen Bakery]]")
    assert shelf.notice().treatment == "unreadable"
    assert "levels" in shelf.notice().message


def test_a_note_at_the_size_limit_is_read_to_its_end():
    entry = "The boiler man came, and stayed for tea. " * 24 + "\n\n"
    shelf = beside_client(entry * (4_999_000 // len(entry)) + "Rang Orlen Bakery")
    assert [source.text for source in shelf.sources()] == ["Rang Orlen Bakery"]

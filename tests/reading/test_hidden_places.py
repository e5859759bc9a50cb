"""What a name, the editor, a setting or git hides, and what `include` takes back in."""

import json

import pytest

from notesync.config.editor import read_editor
from notesync.config.settings import parse_settings
from notesync.errors import UsageError
from notesync.watch.ignore import IgnoreRules


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())


def is_read(root, path, settings=""):
    rules = IgnoreRules(root, parse_settings(settings.encode(), read_editor(root)))
    return not (rules.for_path(path) or rules.for_file(path))


@pytest.mark.parametrize(
    "path",
    [
        *(f"{folder}/a.md" for folder in ("Private", "Work/_private", "99 - Confidential")),
        *(f"{folder}/a.md" for folder in ("🔒 Private notes", "Journal (private)")),
        *(f"Tern{mark}.md" for mark in (" (private)", " [Private]", ".private", "_private")),
        *(f"{mark}Tern.md" for mark in ("PRIVATE ", "Private - ", "#private ", "Private___")),
        "2031-03-04 private.md",
        "Salaries-confidential.csv",
        "Tern password hunter22.md",
    ],
)
def test_a_name_hides(tmp_path, path):
    assert not is_read(tmp_path, path)


@pytest.mark.parametrize(
    "name",
    [
        "Private equity",
        "private-label-pricing",
        "Going private",
        "Public vs private",
        "Virtual private network",
        "Tern (Private) Limited",
        "Confidentiality agreement",
        "Password reset 2031",
    ],
)
def test_the_mere_word_in_a_name_hides_nothing(tmp_path, name):
    assert is_read(tmp_path, f"{name}/{name}.md")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Diary/a.md", False),
        ("Diary notes/a.md", True),
        ("Work/Pay 2031.md", False),
        ("Work/Therapy-3.md", False),
        ("pages/Diary___2031.md", False),
        ("pages/Tern.md", True),
    ],
)
def test_the_editors_own_lists_hide(tmp_path, path, expected):
    app = {"userIgnoreFilters": ["Diary/", "work/pay", "/therapy-\\d/"]}
    edn = '{;; :hidden ["/pages"]\n :a 1 :hidden ["/pages/Diary" ; the diary\n]}'
    write(tmp_path, {".obsidian/app.json": json.dumps(app), "logseq/config.edn": edn})
    assert is_read(tmp_path, path) is expected
    assert is_read(tmp_path, path, f'include = ["{path}"]')


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("Journal\\Health", "Journal/Health/a.md"),
        ("Journal\\Health\\", "Journal/Health/a.md"),
        ("#health/", "#health/a.md"),
        ("[Health]/", "[Health]/a.md"),
        ("!Inbox/", "!Inbox/a.md"),
        (" Health/ ", "Health/a.md"),
        ("Journal/Knee", "Journal/Knee.md"),
        ("[[Knee]]", "Journal/Knee.md"),
        ("{root}/Health", "Health/a.md"),
        ("{root} before its rename/Health/", "Health/a.md"),
        ("/Users/ilse/Notes/Journal/Knee", "Journal/Knee.md"),
        ("/Users/ilse/Notes/*.draft.md", "a.draft.md"),
    ],
)
def test_a_pattern_hides_what_was_meant(tmp_path, pattern, path):
    if "{root}" in pattern and tmp_path.drive:
        pytest.skip("Windows has no path without a drive, and one with a drive is refused")
    settings = f"ignore = ['{pattern.format(root=tmp_path.as_posix())}']"
    assert not is_read(tmp_path, path, settings)
    assert is_read(tmp_path, "Journal/a.md", settings)


@pytest.mark.parametrize(
    ("pattern", "remedy"),
    [
        ("#health", '"#health/"'),
        ("Journal\\tax", "Journal/tax/"),
        ("~/Diary", '"Diary/"'),
        ("C:/Notes/Diary", '"Diary/"'),
    ],
)
def test_a_pattern_that_can_match_nothing_is_refused(tmp_path, pattern, remedy):
    with pytest.raises(UsageError, match=remedy):
        is_read(tmp_path, "a.md", f'ignore = ["{pattern}"]')


@pytest.mark.parametrize(
    ("settings", "path", "expected"),
    [
        ('include = ["Private/"]', "Private/a.md", True),
        ('include = ["Private/Shared/"]', "Private/Shared/a.md", True),
        ('include = ["Private/Shared/"]', "Private/a.md", False),
        ('include = ["Journal/"]', "Journal/Private/a.md", False),
        ('include = ["Templates/"]', "Templates/a.md", True),
        ('include = ["Private/"]\nignore = ["a.md"]', "Private/a.md", False),
    ],
)
def test_include_takes_back_no_more_than_it_names(tmp_path, settings, path, expected):
    assert is_read(tmp_path, path, settings) is expected


NOTE = "- [ ] Send the quote to Tern\n\nThey want two hundred bowls by May.\n"


@pytest.mark.parametrize(
    ("name", "text", "is_copy"),
    [
        ("Phase 2", NOTE.replace("[ ]", "[x]") + "\nAnd a jug.\n", True),
        ("Phase (1)", NOTE, True),
        ("Phase-DESKTOP-AB12CD", "Something else.\n", True),
        ("Phase-Ilse's MacBook Pro", NOTE, True),
        ("Phase 2", "The kiln is next, and then the glaze.\n", False),
        ("Phase-laptop", "Which laptop to buy.\n", False),
        ("Other 2", NOTE, False),
    ],
)
def test_a_twin_is_a_conflict_copy_only_beside_its_original(tmp_path, name, text, is_copy):
    write(tmp_path, {"Phase.md": NOTE, f"{name}.md": text})
    assert is_read(tmp_path, f"{name}.md") is not is_copy


def test_a_twin_follows_its_original(world):
    world.write("Call 2.md", "[[Orlen Bakery]] wants more rye.\n")
    world.run()
    world.write("Call.md", "[[Orlen Bakery]] wants more rye soon.\n")
    world.run()
    assert [problem.path for problem in world.status().problems] == ["Call 2.md"]
    world.delete("Call.md")
    world.run()
    assert "[[Orlen Bakery]] wants more rye." in world.sources()

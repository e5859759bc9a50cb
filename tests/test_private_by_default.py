"""With default settings, nothing private reaches a prompt, a note, the state, a log or a report."""

import json
import subprocess

import pytest

from notesync.causes import Cause
from notesync.mcp.disclosure import Disclosure
from notesync.report.page import gather, render
from notesync.report.text.status import status_lines
from notesync.report.text.why import why_lines
from tests.git import make_repository, repository
from tests.needs import needs_program
from tests.test_privacy import DIARY, NAMED, SECRET, stored
from tests.world import BASE_VAULT, CLIENT, NOTHING, WITH_MODEL

OVERVIEWS = ("Company.md", "Brief.md")
REPOSITORY = repository()


def everywhere(world, *besides):
    """All that notesync has sent, written, kept or could show, in lower case."""
    mcp = Disclosure(world.vault)
    subjects = [path for path in world.vault.store.subjects if path not in besides]
    told = [(mcp.summary(p, 0), mcp.why(p), mcp.prep(p)) for p in subjects if p not in OVERVIEWS]
    notes = [world.summary(path) for path in subjects if (world.root / path).exists()]
    shown = world.told, world.status(), told, mcp.status(None, 0), render(gather(world.vault))
    return f"{world.everything_sent()} {notes} {shown} {stored()}".lower()


def said(lines):
    return "\n".join(line.text for line in lines)


@pytest.mark.parametrize("account", ["", WITH_MODEL])
def test_secrets_are_masked_everywhere_and_their_lines_stay(make_world, account):
    files = {
        DIARY: "[[Orlen Bakery]] admin password is canary1, and they pay by Friday.\n\n"
        f"- [ ] Give [[Orlen Bakery]] the key sk-ant-{'canary22' * 4} 📅 2031-03-04\n"
        "- [[Orlen Bakery]] IBAN DE89 3704 0044 0532 0130 00\n"
        "- [[Orlen Bakery]] says the password page is broken, on order 4111111111111111\n",
        "Portal.md": "---\nclient: Orlen Bakery\npassword: canary\n---\n",
        "Clients/Tern.md": "# Tern, password canary4\n\nSee Quill Press, pw: canary5.\n",
        "Logins.csv": "name,username,password\nOrlen Bakery,ilse,canary\n",
    }
    world = make_world({**BASE_VAULT, **files}, settings=NAMED, account=account)
    world.run(seconds=600)
    found = everywhere(world)
    assert "canary" not in found and "0532" not in found
    assert "pay by friday" in found and "page is broken, on order [masked]" in found
    assert "0 notes hidden, 8 secrets masked" in said(status_lines(world.status(), False))
    assert "Line 4: An IBAN is masked." in said(why_lines(world.why(DIARY), world.now, False))
    world.edit(DIARY, "canary1", "canary3")
    assert world.run(seconds=600) == NOTHING


def test_a_secret_that_gets_its_label_later_is_purged(make_world):
    line = "[[Orlen Bakery]] gave us canary1 for the shop that they opened last week.\n"
    world = make_world({**BASE_VAULT, DIARY: line}, settings=NAMED)
    world.run(seconds=600)
    assert "canary1" in world.summary()
    world.model.forget()
    world.edit(DIARY, "canary1", "the password canary1")
    world.run(seconds=600)
    assert "canary" not in everywhere(world)


def test_every_way_of_hiding_holds_and_is_counted_and_explained(make_world):
    hidden = {
        "a.md": ("Tags: #private\n\n" + SECRET, "`#private`"),
        "b.md": ("2031-03-03 09:15\n#private\n# Monday\n" + SECRET, "`#private`"),
        "c.md": (f"## One\n{SECRET}\n## Two\nRain.\n\n#private\n", "`#private`"),
        "d.md": ("---\nconfidential: true\n---\n" + SECRET, "`confidential: true`"),
        "e (private).md": (SECRET, "Its name"),
        "Private/f.md": (SECRET, "Private/"),
        "Private/More/g.md": (SECRET, "Private/"),
        "Health/h.md": (SECRET, "Obsidian"),
        "pages/Diary___2031.md": (SECRET, "Logseq"),
        "Journal/Knee/i.md": (SECRET, "`ignore`"),
    }
    files = {
        **{path: text for path, (text, _) in hidden.items()},
        DIARY: f"Rain.\n\n> [!note] Private\n> {SECRET}\n## Private\n{SECRET}\n"
        "## Private equity\n[[Orlen Bakery]] has a buyer.\n",
        ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Health/"]}),
        "logseq/config.edn": '{:hidden ["/pages/Diary"]}',
    }
    world = make_world({**BASE_VAULT, **files}, settings="ignore = ['Journal\\Knee']" + NAMED)
    world.run(seconds=600)
    assert "bankrupt" not in everywhere(world)
    assert "has a buyer" in world.everything_sent()
    assert str(world.status().hidden) == "10 notes hidden, 0 secrets masked, 2 passages hidden"
    assert not [path for path, (_, by) in hidden.items() if by not in world.why(path).reason]
    assert [each.line for each in world.why(DIARY).kept_back] == [3, 6]


WAYS = {
    ".gitignore": lambda world: world.write(".gitignore", "Out/\n2031-03-03.md\n"),
    "nested": lambda world: world.write("Journal/.gitignore", "*-03.md\n"),
    "exclude": lambda world: world.write(".git/info/exclude", f"/{DIARY}\n"),
    "obsidian": lambda world: world.write(
        ".obsidian/app.json", json.dumps({"userIgnoreFilters": [DIARY]})
    ),
    "moved to Private": lambda world: world.rename(DIARY, "Private/2031-03-03.md"),
    "moved to a new folder": lambda world: world.rename(DIARY, ".private/2031-03-03.md"),
    "moved and renamed": lambda world: world.rename(DIARY, "Private/Monday.md"),
    "renamed into a new folder": lambda world: world.rename(DIARY, ".private/a/Monday.md"),
    "renamed": lambda world: world.rename(DIARY, "Journal/Monday (private).md"),
    "moved out of git": lambda world: world.rename(DIARY, "Out/Monday.md"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_place_that_becomes_hidden_is_purged_under_a_running_daemon(make_world, way):
    files = {**REPOSITORY, ".gitignore": "Out/\n", "Private/Old.md": "", DIARY: SECRET}
    world = make_world({**BASE_VAULT, **files}, settings=NAMED)
    world.run(seconds=600)
    assert "bankrupt" in world.summary()
    world.model.forget()
    WAYS[way](world)
    world.run(seconds=1.5)
    assert not any("bankrupt" in world.read(path) for path in (CLIENT, *OVERVIEWS))
    world.run(seconds=600)
    assert "bankrupt" not in everywhere(world)
    assert world.restart() == NOTHING


def test_what_git_ignores_feeds_only_what_git_ignores(make_world):
    kept_out = "Clients/Tern.md"
    files = {
        **REPOSITORY,
        ".gitignore": f"{DIARY}\n{kept_out}\n",
        DIARY: SECRET + "\n[[Tern]] is bankrupt.\n\n- [ ] See the bankrupt man 📅 2031-03-04\n",
        kept_out: "Potters.\n",
        "Review.md": "## [[Orlen Bakery]]\n![[2031-03-03]]\n",
    }
    world = make_world({**BASE_VAULT, **files}, settings=NAMED, account="")
    world.run(seconds=600)
    assert "bankrupt" in world.summary(kept_out)
    assert not any("bankrupt" in world.read(path) for path in (CLIENT, *OVERVIEWS))
    assert "Git ignores it, by .gitignore" in world.why(DIARY).kept_back[0].what

    world.write(".gitignore", DIARY)
    world.run(seconds=600)
    assert "bankrupt" not in world.read(kept_out)
    assert b"is bankrupt" not in stored()
    world.write("notesync.toml", 'include = ["Journal/"]' + NAMED)
    world.run(seconds=600)
    assert "bankrupt" in world.summary()


@pytest.mark.parametrize("files", [{".gitignore": "Journal/"}, {**REPOSITORY, ".gitignore": "*"}])
def test_a_vault_of_which_git_keeps_nothing_is_read_whole(make_world, files):
    world = make_world({**BASE_VAULT, **files, DIARY: SECRET}, settings=NAMED, account="")
    world.run(seconds=600)
    assert "bankrupt" in world.summary()
    assert not world.status().hidden.ignored_by_git


@pytest.mark.parametrize("outer", [{}, {**REPOSITORY, ".gitignore": "Clients/\nJournal/\n"}])
def test_a_repository_inside_the_vault_has_its_own_say(make_world, outer):
    files = {"Clients/Scratch/Call.md": SECRET, "Clients/Order.md": "[[Orlen Bakery]] wants buns."}
    world = make_world({**BASE_VAULT, **outer, **files, **({DIARY: SECRET} if outer else {})})
    world.run(seconds=600)
    assert "bankrupt" in world.summary()
    make_repository(world, "Clients/")
    world.write("Clients/.gitignore", "Scratch/\n")
    world.run(seconds=600)
    assert "bankrupt" not in world.summary()
    assert "buns" in world.summary()


@needs_program("git")
def test_a_note_that_git_tracks_in_spite_of_a_pattern_is_not_fed(make_world):
    world = make_world({**BASE_VAULT, ".gitignore": "Journal/\nClients/\n", DIARY: SECRET})
    subprocess.run(["git", "init", "-q"], cwd=world.root, check=True)
    world.run()
    assert "bankrupt" in world.summary()
    subprocess.run(["git", "add", "-f", CLIENT], cwd=world.root, check=True)
    world.run()
    assert "bankrupt" not in world.read(CLIENT)


@pytest.mark.parametrize("key", ["dg-publish: true", "publish: true\nnotesync: never"])
def test_a_published_note_gets_nothing_from_the_diary(make_world, key):
    world = make_world({CLIENT: f"---\n{key}\n---\nBakers.\n", DIARY: SECRET}, settings=NAMED)
    world.run(seconds=600)
    assert world.verdict().cause is Cause.PUBLISHED
    assert world.read(CLIENT).endswith("---\nBakers.\n") and not world.summary()


def test_a_row_that_is_typed_cell_by_cell_waits_for_its_last(world):
    table = "| Client | Stage | Note | Private |\n|-|-|-|-|\n| Orlen Bakery |"
    world.run()
    for cell in ("", " Lost |", " bankrupt |", " yes |"):
        world.write("Deals.md", table := table + cell)
        assert not world.run(seconds=8).calls
    assert not world.run().calls
    assert "bankrupt" not in everywhere(world)

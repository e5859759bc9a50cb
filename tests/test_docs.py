"""The manual matches the code. `make docs` runs this file to rewrite the command reference."""

import re
from pathlib import Path

import pytest
import typer.main
from msgspec.structs import fields

from notesync.cli.app import app
from notesync.config.account import Account, Budget
from notesync.config.kinds import Kind
from notesync.config.settings import Timing

ROOT = Path(__file__).parent.parent
COMMANDS = ROOT / "docs/commands.md"
GENERATED = "<!-- `make docs` writes the rest of this page. -->\n"


def reference(group, prefix="notesync"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from reference(command, f"{prefix} {name}")
            continue
        parameters = [each for each in command.params if each.name != "vault"]
        arguments = [spelled(each) for each in parameters if each.param_type_name == "argument"]
        yield f"\n## {' '.join([prefix, name, *arguments])}\n\n{command.help}\n"
        yield "\n" if parameters else ""
        for each in parameters:
            default = f" [default: {each.default}]" if each.default else ""
            yield f"- `{spelled(each)}`: {each.help}{default}\n"


def spelled(parameter):
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value if parameter.required else f"[{value}]"
    return ", ".join(parameter.opts) + ("" if parameter.is_flag else f" {value}")


def commands_page():
    introduction = COMMANDS.read_text("utf-8").partition(GENERATED)[0]
    return "".join([introduction, GENERATED, *reference(typer.main.get_command(app))])


def test_the_command_reference_is_current():
    assert COMMANDS.read_text("utf-8") == commands_page(), "Run `make docs`."


@pytest.mark.parametrize("table", [Account, Budget, Kind, Timing])
def test_every_setting_is_in_the_manual(table):
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    names = [field.encode_name for field in fields(table)]
    assert [name for name in names if not re.search(rf"`[\w.\[]*\b{name}\]?`", page)] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for file, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file if file else page).read_text("utf-8", "replace").lower()
        assert not heading or f"# {heading.replace('-', ' ')}\n" in target.replace("-", " ")


if __name__ == "__main__":
    COMMANDS.write_text(commands_page(), "utf-8")

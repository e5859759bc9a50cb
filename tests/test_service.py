"""Services, against a fake command runner. No test reaches a real service manager."""

import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import run as really_run
from xml.etree import ElementTree

import pytest

import notesync.service
from notesync.errors import NotesyncError, UsageError
from notesync.service import ServiceStatus, manager_for, supervisor

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows forbids these file names")

NAME = "notesync-notes-1a2b3c4d"
AWKWARD = """Zoë's "笔记" 100% %h %PATH% $HOME ${HOME} $(Arg0) a\\n <&> ; end\\"""
ANALYZE = shutil.which("systemd-analyze")
START = {"linux": "restart", "darwin": "bootstrap", "win32": "/Run"}


class FakeTools:
    """systemctl, launchctl and schtasks, each knowing at most one service."""

    def __init__(self):
        self.verbs = []
        self.enabled = False
        self.running = False
        self.fail_once = set()
        self.reachable = True

    def __call__(self, command, **options):
        verb, *rest = (word for word in command[1:] if word != "--user")
        self.verbs.append(verb)
        if verb in self.fail_once or not self.reachable:
            self.fail_once.discard(verb)
            return subprocess.CompletedProcess(command, 1, "", "Failed to connect to bus\n")
        if verb in {"print", "/Query"} and NAME in " ".join(rest) and not self.enabled:
            return subprocess.CompletedProcess(command, 1, "", "No such service\n")
        if verb in {"enable", "/Create", "disable", "bootout", "/Delete"}:
            self.enabled = verb in {"enable", "/Create"}
        if verb in {*START.values(), "stop", "bootout", "/End"}:
            self.running = verb in START.values()
        answers = {
            "show": ("inactive\n", "active\n"),
            "print": ("\tstate = not running\n", "\tstate = running\n"),
            "/Query": ('"PC","Bereit","0"\n', '"PC","Wird ausgeführt","267009"\n'),
        }
        output = answers.get(verb, ("", ""))[self.running]
        return subprocess.CompletedProcess(command, 0, output, "")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", str(tmp_path / "no-programs"))
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture(autouse=True)
def tools(monkeypatch):
    tools = FakeTools()
    monkeypatch.setattr(subprocess, "run", tools)
    return tools


@pytest.fixture(params=START)
def platform(request):
    return request.param


def service(platform, vault="/notes"):
    manager = notesync.service._MANAGERS[platform]
    return manager(Path(vault), NAME, Path("/state/run.log"))


def arguments_for(vault):
    return ["run", "--vault", vault, "--log-file", "/state/run.log"]


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_manager_is_chosen_by_platform(monkeypatch):
    with monkeypatch.context() as patch:
        for platform, suffix in {"linux": ".service", "darwin": ".plist", "win32": ".xml"}.items():
            patch.setattr(sys, "platform", platform)
            assert manager_for(Path("v"), NAME, Path("l")).definition.name == NAME + suffix
        patch.setattr(sys, "platform", "freebsd14")
        with pytest.raises(NotesyncError, match="no service for freebsd14"):
            manager_for(Path("v"), NAME, Path("l"))


def test_a_service_is_installed_stopped_reinstalled_and_removed(platform, tools, home):
    manager = service(platform)
    definition = manager.install()
    assert files_in(home) == [definition]
    assert manager.status() == ServiceStatus(True, True, str(definition))

    tools.running = False
    assert manager.status() == ServiceStatus(True, False, str(definition))
    manager.install()
    assert tools.enabled and tools.running

    assert manager.uninstall()
    assert manager.status() == ServiceStatus(False, False, str(definition))
    assert not (files_in(home) or tools.enabled or tools.running)


def test_an_absent_service_needs_no_service_manager(platform, tools):
    assert not service(platform).uninstall()
    assert not service(platform).status().installed
    assert tools.verbs == []


def test_only_the_two_folders_are_taken_from_the_environment(platform, monkeypatch, home):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-hush")
    monkeypatch.setenv("NOTESYNC_BASE_URL", "hush")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "my-settings"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "my-state"))
    text = service(platform).install().read_text("utf-16" if platform == "win32" else "utf-8")
    assert "my-settings" in text and "my-state" in text
    assert "hush" not in text


@pytest.mark.parametrize("vault", ["/two\nlines", "/not-utf8-\udcff"])
def test_a_path_that_cannot_be_expressed_is_refused(platform, vault, tools, home):
    with pytest.raises(UsageError, match="cannot use the path"):
        service(platform, vault).install()
    assert not (files_in(home) or tools.verbs)


def test_a_missing_tool_is_named_and_nothing_is_written(platform, monkeypatch, home):
    monkeypatch.setattr(subprocess, "run", really_run)  # PATH holds no programs
    with pytest.raises(NotesyncError, match=r"Cannot run (systemctl|launchctl|schtasks)"):
        service(platform).install()
    assert not any(home.iterdir())


def test_an_unreachable_manager_is_quoted_and_nothing_is_written(platform, tools, home):
    tools.reachable = False
    with pytest.raises(NotesyncError, match="Failed to connect to bus") as raised:
        service(platform).install()
    assert raised.value.remedy
    assert not any(home.iterdir())


def test_a_failed_first_install_leaves_nothing(platform, tools, home):
    tools.fail_once = {START[platform]}
    with pytest.raises(NotesyncError):
        service(platform).install()
    assert not (files_in(home) or tools.enabled)


def test_a_failed_reinstall_brings_back_the_old_service(platform, tools):
    definition = service(platform, "/old").install()
    before = definition.read_bytes()
    tools.fail_once = {START[platform]}
    with pytest.raises(NotesyncError):
        service(platform, "/new").install()
    assert definition.read_bytes() == before
    assert tools.enabled and tools.running


def test_a_failed_uninstall_can_be_tried_again(platform, tools):
    manager = service(platform)
    manager.install()
    tools.reachable = False
    with pytest.raises(NotesyncError):
        manager.uninstall()
    tools.reachable = True
    assert manager.uninstall()


def test_a_folder_that_cannot_be_made_is_reported(platform, home):
    home.rmdir()
    home.touch()
    with pytest.raises(NotesyncError, match="Cannot write"):
        service(platform).install()


def test_the_unit_restarts_slowly_for_ever_but_not_after_a_stop():
    lines = service("linux").install().read_text().splitlines()
    assert {"Restart=on-failure", "RestartSec=60", "StartLimitIntervalSec=0"} <= set(lines)


@pytest.mark.skipif(not ANALYZE, reason="needs systemd-analyze")
@pytest.mark.parametrize("folder", ["plain", "Zoë 100% %h", AWKWARD])
def test_systemd_reads_back_awkward_paths(folder, tmp_path, home, monkeypatch):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("XDG_STATE_HOME", f"/{AWKWARD}")
    unit = service("linux", f"/{AWKWARD}").install()

    def verify(log_level):
        return really_run(
            [ANALYZE, "--user", "verify", "--man=no", unit],
            env={"HOME": home, "XDG_RUNTIME_DIR": tmp_path, "SYSTEMD_LOG_LEVEL": log_level},
            capture_output=True,
            encoding="utf-8",
            check=True,
        )

    assert NAME not in verify("info").stderr
    parsed = dict(line.strip().partition(": ")[::2] for line in verify("debug").stdout.splitlines())
    assert parsed["Environment"] == f"XDG_STATE_HOME=/{AWKWARD}"
    # The dump is quoted for a shell, and `$$` becomes `$` only when the command runs.
    words = [word.replace(r"\$\$", "$") for word in shlex.split(parsed["Command Line"])]
    assert words[-9:] == [str(python), "-P", "-m", "notesync", *arguments_for(f"/{AWKWARD}")]


def test_the_agent_holds_awkward_paths_and_restarts_only_on_failure():
    agent = plistlib.loads(service("darwin", f"/{AWKWARD}").install().read_bytes())
    command = [sys.executable, "-P", "-m", "notesync", *arguments_for(f"/{AWKWARD}")]
    assert agent["ProgramArguments"] == command
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    assert agent["ThrottleInterval"] == 60


def test_the_agent_is_loaded_only_once_the_old_one_has_gone(tools, monkeypatch):
    service("darwin").install()
    tools.verbs.clear()
    tools.fail_once = {"bootout"}
    monkeypatch.setattr("time.sleep", lambda seconds: setattr(tools, "enabled", False))
    service("darwin").install()
    assert tools.verbs == ["print", "bootout", "print", "print", "enable", "bootstrap"]


def test_the_agent_may_fetch_what_icloud_has_evicted():
    assert plistlib.loads(service("darwin").install().read_bytes())["MaterializeDatalessFiles"]


def test_an_agent_that_never_reads_the_vault_is_told_what_to_allow(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    said = []
    service("darwin").confirm_access(iter([False, False, True]).__next__, said.append)
    assert said[-1] == "It can read the vault."
    with pytest.raises(NotesyncError, match="Full Disk Access") as raised:
        service("darwin").confirm_access(lambda: False, said.append)
    assert os.path.realpath(sys.executable) in raised.value.remedy


def test_the_task_holds_awkward_paths_with_nothing_to_expand():
    task = ElementTree.parse(service("win32", f"/{AWKWARD}").install())
    assert task.findtext(".//{*}Command").endswith('pythonw.exe"')
    *options, job = task.findtext(".//{*}Arguments").split(" ", 3)
    assert options == ["-P", "-m", "notesync.service.supervisor"]
    assert not set("%$") & set(job)
    expected = json.dumps({"arguments": arguments_for(f"/{AWKWARD}"), "environment": {}})
    assert job.replace(r"\u0025", "%").replace(r"\u0024", "$") == subprocess.list2cmdline(
        [expected]
    )


def test_an_interpreter_path_that_windows_would_expand_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/tools/%Path%/python.exe")
    with pytest.raises(UsageError, match="%Path%"):
        service("win32").install()


@pytest.fixture
def stand_in(tmp_path):
    """A folder holding the real service package, with a daemon that the test writes."""
    package = tmp_path / "site" / "notesync"
    shutil.copytree(Path(supervisor.__file__).parent, package / "service")
    shutil.copy(notesync.errors.__file__, package)
    (package / "__init__.py").touch()
    return package


def start_supervisor(package, daemon):
    (package / "__main__.py").write_text(daemon)
    with (package / "service" / "manager.py").open("a") as manager:
        manager.write("RESTART_SECONDS = 0\n")
    # The working folder holds a namesake, which must not be imported.
    (Path.home() / "notesync.py").write_text("raise SystemExit('shadowed')")
    job = json.dumps({"arguments": ["run", "a b"], "environment": {"XDG_STATE_HOME": "/state"}})
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "notesync.service.supervisor", job],
        env={**os.environ, "PYTHONPATH": str(package.parent)},
        cwd=Path.home(),
        stdout=subprocess.PIPE,
        text=True,
    )


def test_the_supervisor_restarts_a_failed_daemon_until_it_is_stopped(stand_in):
    daemon = """
import os, sys
print(sys.argv[1:], os.environ["XDG_STATE_HOME"])
if not os.path.exists("mounted"):
    os.mkdir("mounted")
    sys.exit(2)
"""
    process = start_supervisor(stand_in, daemon)
    assert process.communicate(timeout=30)[0] == "['run', 'a b'] /state\n" * 2
    assert process.returncode == 0


def test_ending_the_supervisor_ends_the_daemon(stand_in):
    daemon = "import time; print('up', flush=True); time.sleep(20); print('orphaned')"
    process = start_supervisor(stand_in, daemon)
    assert process.stdout.readline() == "up\n"
    process.kill()
    assert process.communicate(timeout=30)[0] == ""

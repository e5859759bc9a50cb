import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from notesync.config.places import config_folder, state_folder
from notesync.daemon.zone import read_zone
from tests.disk import without_syncs
from tests.loopback import Loopback
from tests.user import developers_choices, own_folders
from tests.world import BASE_VAULT, World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # or it goes through the SDKs and every test again and again


@pytest.fixture(autouse=True, scope="session")
def quick_disk():
    with without_syncs():
        yield


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_user(homes, monkeypatch):
    """Every test has its own config and state folders, no key, and a zone with daylight saving."""
    home = tempfile.mkdtemp(dir=homes)  # `mktemp` lists all that it has made, each time
    for name in developers_choices():
        monkeypatch.delenv(name)
    for name, folder in own_folders(home).items():
        monkeypatch.setenv(name, folder)
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")  # as `tests.process` reads what is printed
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    read_zone()
    assert config_folder().is_relative_to(home) and state_folder().is_relative_to(home)


@pytest.fixture
def make_world(tmp_path):
    """Vaults that have not been run yet."""
    made = []

    def make(files=BASE_VAULT, **options):
        made.append(World(tmp_path / f"vault{len(made) or ''}", files, **options))
        return made[-1]

    yield make
    for world in made:
        world.stop()


@pytest.fixture
def world(make_world):
    """The base vault, with its one summary written a while ago."""
    world = make_world()
    world.run()
    world.wait(minutes=10)
    return world


@pytest.fixture
def server(monkeypatch):
    """A model API on the loopback address, chosen as the provider."""
    with Loopback() as running:
        monkeypatch.setenv("NOTESYNC_PROVIDER", "anthropic")
        monkeypatch.setenv("NOTESYNC_BASE_URL", running.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", running.key)
        yield running


@pytest.fixture(scope="session")
def public_data():
    """A folder of public vaults and histories, which are not part of this project."""
    folder = os.environ.get("NOTESYNC_TEST_DATA", "")
    if not os.path.isdir(folder):
        pytest.skip("NOTESYNC_TEST_DATA does not name a folder")
    return Path(folder)

"""A user of the test's own, so that a developer's config, key and state play no part."""

import os


def own_folders(home):
    """The variables that move notesync's folders into `home`, on any system."""
    return {
        "XDG_CONFIG_HOME": os.path.join(home, "config"),
        "XDG_STATE_HOME": os.path.join(home, "state"),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": os.path.join(home, "local"),
    }


def developers_choices():
    """The variables that choose a provider or hold a key."""
    ours = ("ANTHROPIC_", "OPENAI_", "NOTESYNC_")
    return [name for name in os.environ if name.startswith(ours) and "_TEST_" not in name]


def become_own_user(home):
    """For the rest of this process, and those that it starts."""
    for name in developers_choices():
        del os.environ[name]
    os.environ.update(own_folders(home))

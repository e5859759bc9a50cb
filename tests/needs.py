"""Marks for the tests of what some systems lack."""

import os
import shutil
import sys
import tempfile

import pytest


def _can_link():
    """Windows allows it only in developer mode, and Wine only pretends."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink(folder, link := os.path.join(folder, "link"))
        except OSError:
            return False
        return os.path.islink(link)


def not_on_windows(lacking):
    return pytest.mark.skipif(sys.platform == "win32", reason=f"Windows has no {lacking}")


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"needs {name}")


needs_links = pytest.mark.skipif(not _can_link(), reason="needs symbolic links")
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")

"""A command as a person types it, but run in this process, where all is imported already."""

import contextlib
import gc
import io
import json
import sys
from unittest.mock import patch

from notesync.cli import main


def notesync(folder, *arguments, code=0, typed=""):
    """What it said, or the data if `--json` is asked for."""
    out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n") for _ in range(2))
    streams = {"stdin": io.StringIO(typed), "stdout": out, "stderr": errors}
    with (
        contextlib.chdir(folder),
        patch.multiple(sys, argv=["notesync", *map(str, arguments)], **streams),
        patch.multiple(gc, disable=lambda: None, freeze=lambda: None),
    ):
        try:
            main()
            ended_with = 0
        except SystemExit as end:
            ended_with = end.code or 0
    out.seek(0), errors.seek(0)
    return result_of(arguments, code, ended_with, out.read(), errors.read())


def result_of(arguments, code, ended_with, out, errors):
    said = out + errors
    assert "Traceback" not in said, said
    assert ended_with == code, said
    return json.loads(out) if "--json" in arguments and code != 2 else said

"""The commands: parse, call, print. Each imports what it needs when it runs, to start quickly."""

import gc
import sys


def main() -> None:
    gc.disable()  # a command is over before collecting would pay; the daemon turns it on again
    import sqlite3

    from notesync.cli import fast_path
    from notesync.errors import NotesyncError

    try:
        if command := fast_path.plain_form(sys.argv[1:]):
            command()
        else:
            from notesync.cli.app import app

            app(prog_name="notesync")
    except NotesyncError as error:
        _fail(str(error), error.exit_code)
    except (BrokenPipeError, KeyboardInterrupt):
        sys.stdout = None  # so that nothing more is flushed
        sys.exit(1)
    except (OSError, sqlite3.OperationalError) as error:
        _fail(f"{error}. Check the permissions and the free space.", 1)
    finally:
        gc.freeze()  # or the exit would collect after all


def _fail(message: str, exit_code: int) -> None:
    from notesync.cli.terminal import complain

    complain(message)
    sys.exit(exit_code)

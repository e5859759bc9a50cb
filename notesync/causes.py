"""Why a subject is in its state. A cause becomes English only here."""

from enum import StrEnum, auto

from msgspec import Struct


class Cause(StrEnum):
    MATCHES = auto()
    NOTHING_YET = auto()
    NOTHING_TO_ADD = auto()

    NO_SUMMARY = auto()
    HAS_DIGEST = auto()
    SOURCES_CHANGED = auto()
    BECAME_PRIVATE = auto()
    UPGRADE = auto()
    NO_SOURCES = auto()
    ASKED_FOR = auto()
    AGED_OUT = auto()
    UNREAD = auto()
    READY = auto()
    ON_RECORD = auto()
    LACKS_PROPERTY = auto()
    STORY_STANDS = auto()
    TASKS_CHANGED = auto()
    CORRECTED = auto()

    USER_PAUSED = auto()
    REBASE = auto()
    KEPT_ELSEWHERE = auto()
    MODEL_WROTE_IT = auto()
    CHILDREN_FIRST = auto()
    CALL_FAILED = auto()
    NOTE_OPEN = auto()
    OVER_BURST = auto()
    NOTE_EDITED = auto()
    SETTLING = auto()
    PROVIDER_PAUSED = auto()
    BUDGET_SPENT = auto()
    BUDGET_TOO_SMALL = auto()

    PUBLISHED = auto()
    BROKEN_MARKERS = auto()
    NEVER_READ = auto()
    UNREADABLE = auto()
    UNWRITABLE = auto()
    HAND_EDIT = auto()
    ECHO = auto()
    KEEPS_COMING_BACK = auto()

    FAILURES = auto()


# These quote no note, path, reply or error, so they may be shown to anyone.
IN_WORDS = {
    Cause.MATCHES: "the summary matches its sources",
    Cause.NOTHING_YET: "there is nothing to summarize yet",
    Cause.NOTHING_TO_ADD: "there is nothing to say that the note does not show, so it has no block",
    Cause.NO_SUMMARY: "it has no summary yet",
    Cause.HAS_DIGEST: "it has a digest, and a model is now set",
    Cause.SOURCES_CHANGED: "its sources changed",
    Cause.BECAME_PRIVATE: "a source became private",
    Cause.UPGRADE: "its sources differ since the upgrade of notesync",
    Cause.NO_SOURCES: "it has no sources",
    Cause.ASKED_FOR: "a refresh was asked for",
    Cause.AGED_OUT: "its age-out passed",
    Cause.UNREAD: "the model has yet to read some of its sources",
    Cause.READY: "its summary is ready to be written",
    Cause.ON_RECORD: "its summary is on record for these sources",
    Cause.LACKS_PROPERTY: "its properties are not up to date",
    Cause.STORY_STANDS: "its sources changed in a way that needs no call",
    Cause.TASKS_CHANGED: "what needs no model is brought up to date, while the rest waits",
    Cause.CORRECTED: "the words typed into its block are to be moved below it",
    Cause.REBASE: "git is in the middle of a rebase",
    Cause.KEPT_ELSEWHERE: "another machine keeps it, and this one takes over if it stays stale",
    Cause.MODEL_WROTE_IT: (
        "a model wrote it, and no provider is chosen on this machine. Leave it to the machine that "
        "has one, or choose one with `notesync init`"
    ),
    Cause.USER_PAUSED: "notesync is paused. Run `notesync resume`",
    Cause.CHILDREN_FIRST: "the summaries that it is built from go first",
    Cause.CALL_FAILED: "the last call failed",
    Cause.NOTE_OPEN: "the note is open in another program",
    Cause.OVER_BURST: "it is over its burst of refreshes, so it gets one an hour",
    Cause.NOTE_EDITED: "the note was just edited",
    Cause.SETTLING: "its sources are settling",
    Cause.PROVIDER_PAUSED: "the provider is paused",
    Cause.BUDGET_SPENT: "the budget for 24 hours is spent",
    Cause.BUDGET_TOO_SMALL: "the budget is too small for one summary. Raise it in config.toml",
    Cause.PUBLISHED: (
        "the note is published, and its summary would publish lines from other notes. "
        "Add `notesync: true` to allow that"
    ),
    Cause.BROKEN_MARKERS: "the markers of its block are broken",
    Cause.NEVER_READ: "its note lies in a place that is never read. Choose another `note`",
    Cause.UNREADABLE: "one of its sources cannot be read",
    Cause.UNWRITABLE: "its note cannot be written",
    Cause.HAND_EDIT: (
        "the block was edited by hand. Move your words out of it, or refresh the note, "
        "which keeps them in its history"
    ),
    Cause.ECHO: "another program changes one of its sources after each write",
    Cause.KEEPS_COMING_BACK: (
        "its block was replaced again after we restored it: deleted, or overwritten by an editor's "
        "old copy or a machine with other sources or settings. It is tried again later, and as "
        "soon as a source changes"
    ),
    Cause.FAILURES: "too many attempts in a row failed",
}


class Hold(Struct, frozen=True, array_like=True):
    """Why a note is unsafe to write."""

    cause: Cause
    detail: str = ""  # the cause with its particulars, such as a file and a line

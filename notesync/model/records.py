"""What is remembered of each subject, and of its past."""

from msgspec import Struct

from notesync.model.calls import Call, Trigger
from notesync.model.replies import Claim, Reply
from notesync.model.sources import Change
from notesync.model.subjects import Block


class Summary(Struct, frozen=True):
    """One entry in a subject's history."""

    at: float
    trigger: Trigger
    block: Block
    reply: Reply | None = None  # None when the block came from elsewhere
    changed: bool = True
    changes: tuple[Change, ...] = ()  # the first of them
    change_count: int = 0
    source_count: int = 0
    left_out: int = 0
    cut: int = 0
    is_partial: bool = False  # some of its sources were still unread
    call: Call | None = None
    undoes_to: int = 0  # of an undo: the entry that it brought back


class Recorded(Struct, frozen=True, array_like=True):
    """The history entry that holds the text for a fingerprint."""

    id: int
    text: str  # its hash, or empty if there was nothing to say
    digest: bool
    pinned: bool  # by `undo`


class Echo(Struct, frozen=True, array_like=True):
    path: str
    property: str
    count: int
    write: float  # the write that it last followed


class Record(Struct, frozen=True, omit_defaults=True):
    """What is remembered of a subject, which the disk cannot show. `plan.record` changes it."""

    fingerprint: str = ""  # the one that the next four fields speak of
    recorded: Recorded | None = None
    unwritten: bool = False  # the recorded text has yet to reach the note
    hurried: bool = False  # ...and the user asked for it, so it does not wait for quiet
    restored: bool = False
    basis: str = ""  # the fingerprint of the sources behind the latest summary
    # Of the sources that no prompt has held whole, where the rest begins. None if it is not known.
    unread: dict[str, int] | None = None
    unread_count: int = 0  # of those, the ones that are sources now: one that went may come back
    is_sure_only: bool = False  # the model that wrote the latest summary got no possible sources
    purges: int = 0
    tainted: bool = False  # a source became private, so the next summary is made afresh
    upgraded: bool = False  # its sources differ only because a new release reads them better
    forced: bool = False
    takes_over: str = ""  # the hash of a hand-edited body that the user has let go of
    verified_at: float = 0.0
    changed_at: float = 0.0
    stale_since: float = 0.0
    quiet_at: float = 0.0  # when its sources will have settled
    edited_at: float = 0.0  # the note itself, by someone else
    written_at: float = 0.0
    burst_at: float = 0.0  # when its whole burst is available again
    failures: int = 0
    failed_at: float = 0.0
    failure: str = ""
    failed_in_backfill: bool = False
    fix: str = ""
    retry_at: float = 0.0
    open_until: float = 0.0  # another program had the note open
    write_problem: str = ""
    needs_usd: float = 0.0  # what a refused reservation asked for
    echo: Echo | None = None
    is_repair: bool = False  # the next draft answers a reviewer's objections
    slots: tuple[str, str] = ("", "")  # the last two scheduled runs that were served
    listed: str = ""  # a hash of the tasks that the block's open items were written for
    items_outdated: bool = False
    story_stands: bool = False  # although the sources changed, so no call is needed
    unseen: tuple[str, ...] = ()  # the tasks that changed since the last call
    relist_at: float = 0.0  # as `burst_at`, for refreshes that need no call
    keeper: str = ""  # the machine that last wrote its block
    needs_stamp: bool = False  # the text stays, but another machine must see that it is fresh
    restores: int = 0  # for this fingerprint
    knows_text: bool = False  # of a hand-edited block: the text that it had is on record
    held_edit: str = ""  # the hash of a hand edit that an earlier release was holding
    checked_values: dict[str, str] = {}  # what the managed properties were last to say
    kept_values: dict[str, tuple[str, ...]] = {}  # the values that we gave each of them
    struck: tuple[Claim, ...] = ()  # taken out of the block by the user
    headline_key: str = ""  # the property that its headline was last written to
    refused: bool = False  # its last failure was a refusal

    def has_failed_at(self, trigger: Trigger | None) -> bool:
        """Whether its failures count against such a call."""
        return bool(self.failures) and self.failed_in_backfill == (trigger is Trigger.BACKFILL)

    @property
    def has_something_to_say(self) -> bool:
        """False once a summary of these sources has come out empty."""
        return not self.recorded or bool(self.recorded.text)


class Turn(Struct, frozen=True):
    """How a kind has been served."""

    last_run: float = 0.0
    longest_wait: float = 0.0
    longest_at: float = 0.0


class Cut(Struct, frozen=True):
    """A note whose block must go through the sieve, before anything else is done."""

    whole: bool = False  # the note is published, so the markers go too
    retry_at: float = 0.0
    lines: dict[str, str] = {}  # what release 0.2.0 had yet to take out, by its keys

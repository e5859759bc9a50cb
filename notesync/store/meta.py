"""What the state holds only one of."""

from notesync.model.calls import Pause
from notesync.model.replies import Evaluation
from notesync.store.database import Database
from notesync.store.keyed import Value


class Meta:
    def __init__(self, database: Database) -> None:
        self.reader = Value(database, "reader", int)  # the version that read the files
        self.read_by = Value(database, "index", bytes)  # a hash of that and the settings
        self.overviews_stale = Value(database, "news", bool)
        self.pause = Value(database, "pause", Pause)
        self.standing_by = Value(database, "trouble", str)  # why
        self.polling = Value(database, "polling", str)  # why
        self.rescued = Value(database, "rescued", dict[str, str])  # the note that each copy is of
        self.created = Value(database, "created", set[str])  # the notes that notesync made
        self.properties = Value(database, "properties", set[str])  # the keys that it has written
        self.machine = Value(database, "machine", str)  # in the stamps of the blocks written here
        self.keepers = Value(database, "keepers", set[str])  # every machine that wrote one
        self.has_wikilinks = Value(database, "wikilinks", bool)
        self.has_purged = Value(database, "purged", bool)  # since the report was last deleted
        self.hidden_seen = Value(database, "hidden", int)  # the last change in a hidden place
        self.evaluation = Value(database, "eval", Evaluation)

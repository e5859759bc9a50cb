"""The schemas. Append only: a file's `user_version` says how many of these it has had.

BLOB columns named `data` hold the structs of `model` as MessagePack. A field added to one needs
a default, and goes last.
"""

import msgspec

from notesync.store.database import Database, Migration, encode


def _sources_get_enums(database: Database) -> None:
    """State 1 said in prose how a source matched. Subjects are read from the notes again."""
    for table in ("sources", "bases"):
        for row in database.column(f"SELECT rowid FROM {table}"):
            data = database.value(f"SELECT data FROM {table} WHERE rowid = ?", row)
            sources = [
                [
                    *source[:8],
                    ["link"],
                    *source[9:11],
                    "overdue" if source[11] == "overdue" else None,
                ]
                for source in (msgspec.msgpack.decode(data) if data else ())
            ]
            database.run(f"UPDATE {table} SET data = ? WHERE rowid = ?", encode(sources), row)
    database.run("DELETE FROM subjects")
    for path, data in database.run("SELECT key, data FROM notices").fetchall():
        notice = msgspec.msgpack.decode(data)
        notice["treatment"] = notice.pop("standing")
        database.run("UPDATE notices SET data = ? WHERE key = ?", encode(notice), path)


STATE: list[Migration] = [
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, data BLOB NOT NULL);

    CREATE TABLE files (path TEXT PRIMARY KEY, stamp INTEGER NOT NULL, hash BLOB NOT NULL)
        WITHOUT ROWID;
    CREATE TABLE notices (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE subjects (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE sources (subject TEXT NOT NULL, path TEXT NOT NULL, data BLOB NOT NULL);
    CREATE UNIQUE INDEX sources_by_path ON sources (path, subject);
    CREATE INDEX sources_by_subject ON sources (subject);
    CREATE TABLE anchors (path TEXT NOT NULL, id TEXT NOT NULL, text TEXT, PRIMARY KEY (path, id));
    CREATE INDEX anchors_by_id ON anchors (id);
    CREATE TABLE refs (path TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (path, id));
    CREATE INDEX refs_by_id ON refs (id);

    CREATE TABLE records (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE turns (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE bases (subject TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE former_files (subject TEXT, path TEXT, PRIMARY KEY (subject, path)) WITHOUT ROWID;
    CREATE TABLE seen (kind TEXT, slot TEXT, data BLOB NOT NULL, PRIMARY KEY (kind, slot));
    CREATE TABLE summaries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL, at REAL NOT NULL,
        fingerprint TEXT NOT NULL, text TEXT NOT NULL, edited INTEGER NOT NULL, data BLOB NOT NULL
    );
    CREATE INDEX summaries_by_subject ON summaries (subject, fingerprint);
    CREATE TABLE writes (path TEXT PRIMARY KEY, old BLOB, new BLOB NOT NULL);

    CREATE TABLE journal (at REAL NOT NULL, path TEXT NOT NULL, change TEXT NOT NULL);
    CREATE TABLE rescans (reason TEXT PRIMARY KEY, at REAL NOT NULL, count INTEGER NOT NULL);
    CREATE TABLE ledger (
        at REAL NOT NULL, subject TEXT NOT NULL, kind TEXT NOT NULL, trigger TEXT NOT NULL,
        model TEXT NOT NULL, outcome TEXT NOT NULL, tokens_in INTEGER NOT NULL,
        tokens_out INTEGER NOT NULL, cost_usd REAL, seconds REAL NOT NULL, detail TEXT NOT NULL
    );
    CREATE INDEX ledger_by_time ON ledger (at);
    CREATE INDEX ledger_by_subject ON ledger (subject, at);
    CREATE TABLE totals (
        outcome TEXT PRIMARY KEY, calls INTEGER NOT NULL, cost_usd REAL NOT NULL,
        unpriced INTEGER NOT NULL
    );
    CREATE TABLE reviews (subject TEXT NOT NULL, at REAL NOT NULL, data BLOB NOT NULL)
    """,
    _sources_get_enums,
    """
    CREATE TABLE cuts (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE withheld (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE bundles (key BLOB PRIMARY KEY, data BLOB NOT NULL);
    ALTER TABLE writes ADD COLUMN modified_ns INTEGER
    """,
    """
    ALTER TABLE files ADD COLUMN wrapping BLOB;
    CREATE TABLE withdrawals (data BLOB NOT NULL);
    CREATE TABLE with_blocks (key TEXT PRIMARY KEY, data BLOB NOT NULL)
    """,
]

SPEND: list[Migration] = [
    """
    CREATE TABLE spend (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, usd REAL,
        vault TEXT, data BLOB
    );
    CREATE INDEX spend_by_time ON spend (at)
    """,
]

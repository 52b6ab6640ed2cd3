"""The SQLite file of what people entered. Nothing in it is ever recomputed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pyarrow as pa

ENTERED_NAME = "entered.sqlite"

# Applied in order; SQLite's user_version counts those done. Add to the end, and never change a released one.
_MIGRATIONS = [
    "CREATE TABLE app_aliases (alias TEXT PRIMARY KEY, app TEXT NOT NULL)",
    "CREATE TABLE app_groups (app TEXT PRIMARY KEY, app_group TEXT NOT NULL)",
    """CREATE TABLE edit_log (
        edit INTEGER PRIMARY KEY, made_at TEXT NOT NULL, who TEXT NOT NULL, why TEXT NOT NULL,
        kind TEXT NOT NULL, subject TEXT NOT NULL, detail TEXT NOT NULL, value TEXT NOT NULL, evidence TEXT,
        summary TEXT NOT NULL, undone_at TEXT, undone_by TEXT
    )""",
    "ALTER TABLE edit_log ADD COLUMN basis TEXT",
]


@contextmanager
def entered(root: Path | None) -> Iterator[sqlite3.Connection]:
    """One transaction on a workspace's file, or on an empty database for `None`."""
    with closing(sqlite3.connect(root / ENTERED_NAME if root else ":memory:", timeout=30)) as connection, connection:
        if _version(connection) < len(_MIGRATIONS):
            connection.execute("BEGIN IMMEDIATE")
            for statement in _MIGRATIONS[_version(connection) :]:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
        yield connection


def _version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def entered_tables(root: Path) -> dict[str, pa.Table]:
    """Every table, for queries to join. Reading does not create the file."""
    tables = {}
    with entered(root if (root / ENTERED_NAME).exists() else None) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        for (name,) in names.fetchall():
            columns = connection.execute("SELECT name, type FROM pragma_table_info(?)", [name]).fetchall()
            schema = pa.schema({column: pa.int64() if kind == "INTEGER" else pa.string() for column, kind in columns})
            rows = [dict(zip(schema.names, row, strict=True)) for row in connection.execute(f"SELECT * FROM {name}")]
            tables[name] = pa.Table.from_pylist(rows, schema)
    return tables

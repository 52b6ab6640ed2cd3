"""A DuckDB connection over a workspace: its stored tables, what people entered, and the views that join them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from harken.errors import HarkenError
from harken.models.vocabulary import EKMAN_OF
from harken.workspace.entered import entered_tables
from harken.workspace.schemas import STORED, TEXT, TIME
from harken.workspace.store import Store

Database = duckdb.DuckDBPyConnection

_VIEWS = Path(__file__).parent / "views"
_INPUTS = pa.schema(
    {
        "input": TEXT,
        "place": pa.int32(),
        "kind": TEXT,
        "name": TEXT,
        "added": TIME,
        "rows": pa.int64(),
        "empty": pa.int64(),
        "malformed": pa.int64(),
    }
)


@contextmanager
def blank_database() -> Iterator[Database]:
    """Memory is capped, and what does not fit goes to disk. It never fetches an extension."""
    with tempfile.TemporaryDirectory(prefix="harken-") as spill:
        settings = {"memory_limit": "800MB", "temp_directory": spill, "autoinstall_known_extensions": "false"}
        with duckdb.connect(config=dict(settings)) as database:
            database.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
            yield database


@contextmanager
def connect(store: Store) -> Iterator[Database]:
    """The workspace as `store.manifest` describes it now. Connect again after changing that."""
    with blank_database() as database:
        for table, schema in STORED.items():
            attach(database, table, [store.root / shard for shard in store.manifest.shards(table)], schema)
        for table, rows in {**entered_tables(store.root), **_small_tables(store)}.items():
            database.from_arrow(rows).create(table)
        for views in sorted(_VIEWS.glob("*.sql")):
            database.execute(views.read_text(encoding="utf-8"))
        yield database


def attach(database: Database, name: str, shards: list[Path], schema: pa.Schema) -> None:
    if missing := [shard for shard in shards if not shard.is_file()]:
        raise HarkenError(f"{missing[0]} is missing. Restore it from a backup, or start a new workspace.")
    if shards:
        database.read_parquet([str(shard) for shard in shards], hive_partitioning=False).create_view(name)
    else:
        database.from_arrow(schema.empty_table()).create(name)


def rows_of(database: Database, query: str, parameters: object = None) -> list[dict[str, Any]]:
    return database.sql(query, params=parameters).to_arrow_table().to_pylist()


def _small_tables(store: Store) -> dict[str, pa.Table]:
    inputs = [
        {**vars(entry), "input": entry.key, "place": place, "added": datetime.fromisoformat(entry.added)}
        for place, entry in enumerate(store.manifest.inputs)
    ]
    return {
        "inputs": pa.Table.from_pylist(inputs, _INPUTS),
        "settings": pa.table({"threshold": pa.array([store.manifest.settings.get("threshold")], pa.float64())}),
        "ekman": pa.table({"emotion": list(EKMAN_OF), "emotion_group": list(EKMAN_OF.values())}),
    }
